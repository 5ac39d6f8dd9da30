#pragma once

#include <QMainWindow>

namespace twinbench {

class Centre;
class FileActions;
class ManualDialog;
class ProjectTree;
class SignalTree;
class Workspace;

/// Lays out the panels and the menus. It holds no state of its own but the layout, which it remembers.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  /// `workspace` must outlive the window.
  explicit MainWindow(Workspace& workspace);

  /// Opens one file, or a robot with its logs; with none, the last project or else an example.
  void open(const QStringList& files);

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* makeTrees();
  QDockWidget* addDock(const char* name, const QString& title, QWidget* panel, Qt::DockWidgetArea area);
  QToolBar* addBar(const char* name, Qt::ToolBarArea area);
  void addEditMenu();
  void addViewMenu();
  void addUnitMenu(QMenu* view);
  void addHelpMenu();
  void showHelp();
  void resetLayout();
  void showTitle();
  /// With no experiment, the docks that would be empty make room.
  void restDocks(bool rest);
  void showLive();
  void hideLive();

  Workspace& workspace_;
  FileActions* files_;
  ProjectTree* projectTree_;
  SignalTree* signalTree_;
  Centre* centre_;
  ManualDialog* manual_ = nullptr;
  QDockWidget* projectDock_;
  QDockWidget* gainDock_;
  QDockWidget* resultsDock_;

  QList<QDockWidget*> resting_;

  // Set only during a live session.
  QDockWidget* liveDock_ = nullptr;
  QWidget* livePlot_ = nullptr;
  QByteArray layoutBeforeLive_;

  bool isLeaving_ = false;  ///< The user has agreed to close, and is not asked again.
};

}  // namespace twinbench

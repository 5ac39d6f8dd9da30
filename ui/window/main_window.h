#pragma once

#include <QMainWindow>

class QSplitter;
class QTabWidget;

namespace twinbench {

class FileActions;
class PlotPanel;
class ViewportPanel;
class Workspace;

/// Lays out the panels and the menus. It holds no state of its own but the layout, which it remembers.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  /// `workspace` must outlive the window.
  explicit MainWindow(Workspace& workspace);

  /// Opens a project, an experiment or a recording; with no path, the last project or else an example.
  void open(const QString& path = {});

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void addCentre();
  void addTabs();
  QDockWidget* addDock(const char* name, const QString& title, QWidget* panel, Qt::DockWidgetArea area);
  QToolBar* addBar(const char* name, Qt::ToolBarArea area);
  void addEditMenu();
  void addViewMenu();
  void addHelpMenu();
  void resetLayout();
  void showTitle();
  void showLive();
  void hideLive();

  Workspace& workspace_;
  FileActions* files_;
  QSplitter* splitter_;
  ViewportPanel* viewport_;
  QTabWidget* tabs_;
  PlotPanel* plots_;
  QDockWidget* projectDock_;
  QDockWidget* gainDock_;
  QDockWidget* resultsDock_;

  // Set only during a live session.
  QDockWidget* liveDock_ = nullptr;
  QWidget* livePlot_ = nullptr;
  QByteArray layoutBeforeLive_;

  bool isLeaving_ = false;  ///< The user has agreed to close, and is not asked again.
};

}  // namespace twinbench

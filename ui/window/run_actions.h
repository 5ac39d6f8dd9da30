#pragma once

#include <QKeySequence>
#include <QList>
#include <QObject>

class QAction;
class QMenu;
class QToolBar;

namespace twinbench {

class Workspace;

/// The Experiment menu and the toolbar: running, and what can be done with the selected run.
class RunActions : public QObject {
  Q_OBJECT

 public:
  RunActions(Workspace& workspace, QWidget* window);

  void fill(QMenu* menu) const;
  void fill(QToolBar* toolBar) const;
  [[nodiscard]] const QList<QAction*>& onSelectedRun() const { return onSelectedRun_; }

 private:
  QAction* makeAction(const char* name, const QString& text, const QKeySequence& shortcut = {});
  void addSettings();
  void enableActions();
  void showProvenance();
  void exportSamples();

  Workspace& workspace_;
  QWidget* window_;
  QAction* run_;
  QAction* pause_;
  QAction* stop_;
  QAction* runIdeal_;
  QAction* runDcmotor_;
  QAction* preview_;
  QAction* exact_;
  QAction* suggestGains_;
  QAction* sampling_;
  QList<QAction*> onSelectedRun_;
};

}  // namespace twinbench

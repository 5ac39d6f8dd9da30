#pragma once

#include <QObject>

class QAction;
class QMenu;

namespace twinbench {

class Workspace;

/// The Live menu: connecting the open experiment's twin to a controller or a rig.
class LiveActions : public QObject {
  Q_OBJECT

 public:
  LiveActions(Workspace& workspace, QWidget* window, QMenu* menu);

 private:
  void enableActions();

  Workspace& workspace_;
  QAction* serve_;
  QAction* shadow_;
  QAction* standIn_;
  QAction* arm_;
  QAction* end_;
};

}  // namespace twinbench

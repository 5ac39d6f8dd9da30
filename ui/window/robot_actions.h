#pragma once

#include <QObject>

class QMenu;

namespace twinbench {

class Workspace;

/// The Robot menu: its joints and tool, and what the tool is to do.
class RobotActions : public QObject {
  Q_OBJECT

 public:
  RobotActions(Workspace& workspace, QWidget* window);

  void fill(QMenu* menu);
  void showProvenance(qlonglong measurement);

 signals:
  void designerWanted();

 private:
  Workspace& workspace_;
  QWidget* window_;
};

}  // namespace twinbench

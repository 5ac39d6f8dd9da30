#pragma once

#include <QObject>

class QMenu;

namespace twinbench {

class Workspace;

/// The Study menu: identifying the open experiment's twin, and what can then be asked of it.
class StudyActions : public QObject {
  Q_OBJECT

 public:
  StudyActions(Workspace& workspace, QWidget* window);

  void fill(QMenu* menu);
  void openStored(qlonglong study);

 private:
  Workspace& workspace_;
  QWidget* window_;
};

}  // namespace twinbench

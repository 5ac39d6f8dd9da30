#pragma once

#include <QComboBox>

namespace twinbench {

class Workspace;

/// The actuator of the joint that is shown: from the catalogue, from the project, or from a file.
class ActuatorChooser : public QComboBox {
  Q_OBJECT

 public:
  ActuatorChooser(Workspace& workspace, QWidget* parent);

 private:
  void refill();
  void choose(int index);

  Workspace& workspace_;
};

}  // namespace twinbench

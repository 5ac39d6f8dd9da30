#pragma once

// A model's armature, friction and damping on a driven joint stand for its actuator. A twin has its own, and
// each effect must count once.

#include <vector>

#include "core/base/error.h"
#include "core/base/parameter.h"

namespace twinbench {

struct JointDynamics {
  double armature = 0.0;
  double coulomb = 0.0;
  double viscous = 0.0;
  std::vector<double>
      dampingPolynomial;  ///< MuJoCo's terms above the linear one; empty if the model has none.
};

/// Which of the `JointDynamics` an actuator has a value of its own for, even one of zero.
struct OwnDynamics {
  bool armature = false;
  bool coulomb = false;
  bool viscous = false;

  static OwnDynamics statedIn(const ParameterValues& parameters);

  /// The model's values, with zero for those that the actuator replaces.
  [[nodiscard]] JointDynamics keptOf(JointDynamics ofModel) const;
  /// A note on the model's values that the actuator replaces, if there are any.
  [[nodiscard]] Warnings notesOn(const std::string& joint, const JointDynamics& ofModel) const;
};

}  // namespace twinbench

#pragma once

#include <cmath>

#include "core/base/parameter.h"

namespace twinbench {

/// What acts on a joint by itself: the model's values, with the actuator's friction added.
struct JointTerms {
  Motion motion = Motion::Rotary;
  double coulomb = 0.0;
  double viscous = 0.0;
  double stiffness = 0.0;
  double springPosition = 0.0;  ///< Where the spring is slack.
  double low = -unlimited;      ///< Below `low` and above `high`, a joint limit acts.
  double high = unlimited;

  [[nodiscard]] bool allows(double position) const { return position >= low && position <= high; }
};

inline constexpr double maxJointSpeed = 1e6;  // rad/s or m/s: far beyond any real joint.

/// Whether a speed, in rad/s or m/s, has diverged or is no longer a number.
inline bool isRunaway(double speed) {
  return !(std::abs(speed) < maxJointSpeed);
}

}  // namespace twinbench

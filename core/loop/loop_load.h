#pragma once

#include <vector>

#include "core/simulation/experiment.h"

namespace twinbench {

/// What a joint's loop moves about one pose, without its actuator's own inertia and friction.
struct LinearLoad {
  double inertia = 0.0;
  double viscous = 0.0;
  /// −∂τ/∂θ of gravity and springs, with the other joints held. It is negative for a link that stands up.
  double stiffness = 0.0;
};

/// The extremes of a joint's load over some poses.
struct LoopLoad {
  double held = 0.0;  ///< The max inertia, with the other joints held.
  double free = 0.0;  ///< The min inertia, with the other joints free.
  double viscous = 0.0;
  /// Both stiffnesses are zero unless the joint follows a position on a fixed base.
  double minStiffness = 0.0;
  double maxStiffness = 0.0;

  /// The first corner has the max inertia and the min stiffness.
  [[nodiscard]] std::vector<LinearLoad> corners() const;
};

enum class Poses {
  Held,  ///< The initial pose, and those that the references rest in. A swing may pass where it could not
         ///< stay.
  Commanded,  ///< The initial pose, and 64 along the references.
};

/// One for each joint. A joint of an arm can show ten times the inertia in one pose that it has in another.
std::vector<LoopLoad> loopLoadsOf(const Experiment& experiment, Poses poses);

}  // namespace twinbench

#pragma once

#include <string>
#include <vector>

#include "core/simulation/experiment.h"

namespace twinbench {

/// What it takes to hold a joint still, in N·m or N.
struct GravityLoad {
  std::string joint;
  Motion motion = Motion::Rotary;
  double needed = 0.0;
  double available = 0.0;  ///< The stall torque.

  [[nodiscard]] bool exceedsStallTorque() const { return needed > available; }
  /// The finding that the actuator cannot hold the load.
  [[nodiscard]] Finding warning() const;
};

enum class PoseRange {
  Commanded,  ///< The initial pose, and those that the position references pass through.
  Any,        ///< Within the driven joints' limits, as far as a search finds.
};

/// The largest load for each driven joint, with the payload. There are none on a floating base, where they
/// would depend on what it stands on.
std::vector<GravityLoad> gravityLoads(const Experiment& experiment, PoseRange range);

/// One for each joint that holds a position, and that gravity would overpower in a commanded pose.
Warnings gravityWarnings(const Experiment& experiment);

}  // namespace twinbench

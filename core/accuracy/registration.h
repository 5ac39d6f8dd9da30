#pragma once

#include "core/accuracy/observations.h"
#include "core/accuracy/rigid_fit.h"
#include "core/base/error.h"

namespace twinbench {

/// How a tracker and its target sit on a robot.
struct Registration {
  RigidFit fit;
  std::optional<Rotation> target;       ///< The target's axes in the tool frame, if it has any.
  std::vector<std::string> conditions;  ///< The fit and the target, as sentences for people.
};

/// Finds the tracker's frame and its target's place on the tool by least squares, and brings every
/// observation into the robot's frames. It uses the registration poses if there are any, else all poses, else
/// the paths. Throws InputError if those do not settle the frames.
Registration registerFrames(Observations& observations, Warnings& warnings);

}  // namespace twinbench

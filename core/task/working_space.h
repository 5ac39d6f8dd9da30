#pragma once

#include "core/task/inverse_kinematics.h"
#include "core/task/task.h"

namespace twinbench {

/// Positions of the arm's joints, in whole steps of 15° from its pose, that are far from singularities,
/// limits and collisions, with the elbow up.
std::vector<double> workingPositions(const Arm& arm);

/// The largest cube that a local search from where the tool is finds, to whole millimetres. The tool gets
/// from its centre to each corner, edge and face in `rotation`, with no singularity, joint limit or collision
/// on the way. If the tool starts above z = 0, the cube stays above it. The arm is left near the centre.
/// Throws InputError if there is none.
Cube largestCube(InverseKinematics& arm, const Rotation& rotation);

}  // namespace twinbench

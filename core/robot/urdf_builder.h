#pragma once

#include "core/mechanism/model_compiler.h"
#include "core/robot/mesh_reader.h"

namespace twinbench {

/// Adds the robot to an empty spec, with its root fixed to the world and each link a body of its own. Returns
/// how many of its visual meshes were read.
int buildUrdf(const UrdfRobot& robot, mjSpec_& spec, const AssetFinder& find, Warnings& warnings);

}  // namespace twinbench

#pragma once

// Values that a model can have, but that were more likely written in the wrong unit.

#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

/// For URDF: inertias that are too large for the robot, and limits that look like degrees.
Warnings unitMistakesInUrdf(const mjModel_& model);

/// For MJCF whose angles are in degrees, as they are by default: limits that look like radians.
Warnings radiansTakenForDegrees(const mjModel_& model);

}  // namespace twinbench

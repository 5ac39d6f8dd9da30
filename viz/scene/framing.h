#pragma once

#include <mujoco/mujoco.h>

#include "viz/scene/scene_content.h"

namespace twinbench {

/// The corners of the boxes around a model's visible shapes, in each of the poses. Planes are left out, and
/// so is whatever stands still and is much larger than what moves, or far from it.
std::vector<Vector3> cornersOf(const mjModel& model, const std::vector<Pose>& poses);

/// Keeps the camera's direction, and moves it to where the corners just fill a picture of this aspect ratio.
void aimAt(const std::vector<Vector3>& corners, double fieldOfView, double aspect, mjvCamera& camera);

}  // namespace twinbench

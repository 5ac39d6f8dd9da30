#pragma once

// How the parts of a model hang together. Bodies, joints and the rest are MuJoCo's indices.

#include <array>
#include <vector>

#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

/// Whether the equality is a `connect` or a `weld`.
bool joinsBodies(const mjModel_& model, int equality);
/// The two bodies that the equality joins.
std::array<int, 2> bodiesOf(const mjModel_& model, int equality);
/// Whether the equality ties a hinge or a slide to a mocap body, as a handle by which a program drags the
/// mechanism.
bool isMocapHandle(const mjModel_& model, int equality);

/// The joints on the way through the tree from one body to the other.
std::vector<int> jointsBetween(const mjModel_& model, std::array<int, 2> bodies);

/// A fixed tendon's joints; none for a spatial one.
std::vector<int> jointsOfTendon(const mjModel_& model, int tendon);
/// The joints that the actuator moves directly, or through a fixed tendon.
std::vector<int> jointsOfActuator(const mjModel_& model, int actuator);

/// The joints that say where a robot is in the world: a free joint; slides with a ball; or two slides with a
/// hinge, or three with three, that have next to no mass between them. The robot has further joints.
std::vector<int> baseJointsOf(const mjModel_& model);

}  // namespace twinbench

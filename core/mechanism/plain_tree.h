#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

inline constexpr std::size_t maxLimbJoints = 48;

/// A plain tree is a set of hinges and slides on a fixed base, on which nothing acts but gravity, joint
/// limits, mimics, and friction, linear springs and dampers at the joints. This says what keeps the model
/// from being one, as a clause such as "the model has tendons", and gives nothing if it is one. Actuators and
/// gravcomp are not looked at, since a plant takes them off its driven joints.
std::optional<std::string> obstacleToPlainTree(const mjModel_& model, bool contacts);

/// Whether the equality constraint is on, and is one on joints.
bool isActiveMimic(const mjModel_& model, int equality);

/// For each joint of a tree of hinges and slides, the number of its `Limb`, from 0 in the order of the
/// joints.
std::vector<std::size_t> limbNumbersOf(const mjModel_& model);

/// Why the model must be stepped by MuJoCo itself at every tick, as a clause.
std::optional<std::string> obstacleToSubSteps(const mjModel_& model);

}  // namespace twinbench

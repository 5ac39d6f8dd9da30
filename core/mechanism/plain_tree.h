#pragma once

#include <optional>
#include <string>

#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

/// A plain tree is a set of hinges and slides on a fixed base, on which nothing acts but gravity, joint
/// limits, and linear springs and dampers at the joints. This says what keeps the model from being one, as a
/// clause such as "the model has tendons", and gives nothing if it is one. Actuators are not looked at.
std::optional<std::string> obstacleToPlainTree(const mjModel_& model);

/// The same, with contacts on or off, and when so many of its equality constraints have nothing to do.
std::optional<std::string> obstacleToPlainTree(const mjModel_& model, bool contacts, int idleEqualities);

}  // namespace twinbench

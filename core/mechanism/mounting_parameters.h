#pragma once

// The values in which a built and mounted robot differs from its model, beside its bodies'.

#include <vector>

#include "core/base/parameter.h"
#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

/// For each named hinge or slide that has limits: joint.NAME.lower, .upper, .stop_stiffness and
/// .stop_damping. And base.roll and base.pitch, if there is gravity.
std::vector<ParameterInfo> describeMounting(const mjModel_& model);

/// "Lower stop" for joint.NAME.lower; empty if there is no such parameter.
std::string_view mountingLabelOf(std::string_view path);

/// Writes the stops' places and the tilt from `values` into `model`, which is `own` or that without some
/// joints. Throws InputError if a joint's stops cross.
void applyMountingValues(mjModel_& model, const mjModel_& own, const ParameterValues& values);

/// Writes the stops' stiffness and damping. It comes after mj_setConst, since they depend on the inertias.
void applyStopSprings(mjModel_& model, const ParameterValues& values);

}  // namespace twinbench

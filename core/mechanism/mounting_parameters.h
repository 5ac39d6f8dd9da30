#pragma once

// The values in which a built and mounted robot differs from its model, beside its bodies'.

#include <vector>

#include "core/base/parameter.h"
#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

/// A level table on which the tool can press; see table_top.h.
struct TableValues {
  double height = -unlimited;  ///< m; −∞ for none.
  double stiffness = 2000;     ///< N/m; assumed, as is the friction.
  double friction = 0.3;
};

inline constexpr const char* tableHeightPath = "table.height";

TableValues tableIn(const ParameterValues& values);
/// A table belongs to a scene, and does not go with the robot.
ParameterValues withoutTable(ParameterValues values);

/// For each named hinge or slide that has limits: joint.NAME.lower, .upper, .stop_stiffness and
/// .stop_damping. And base.roll and base.pitch, if there is gravity, and table.*, if there are two joints.
std::vector<ParameterInfo> describeMounting(const mjModel_& model);

/// "Lower stop" for joint.NAME.lower; empty if there is no such parameter.
std::string_view mountingLabelOf(std::string_view path);

/// Writes the stops' places and the tilt from `values` into `model`, which is `own` or that without some
/// joints. Throws InputError if a joint's stops cross.
void applyMountingValues(mjModel_& model, const mjModel_& own, const ParameterValues& values);

/// Writes the stops' stiffness and damping. It comes after mj_setConst, since they depend on the inertias.
void applyStopSprings(mjModel_& model, const ParameterValues& values);

}  // namespace twinbench

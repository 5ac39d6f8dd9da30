#pragma once

#include <vector>

#include "core/base/parameter.h"
#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

inline bool isBodyPath(std::string_view path) {
  return path.starts_with("body.");
}

/// For each named body that can move: body.NAME.mass, .com_x to .com_z and .inertia_x to .inertia_z. All are
/// in the body's own frame, and the inertias are about its centre of mass.
std::vector<ParameterInfo> describeBodies(const mjModel_& model);

/// Writes the body.* entries of `values` into the model, which then needs mj_setConst.
/// Throws InputError if a body is left with an inertia that no solid can have.
void applyBodyValues(mjModel_& model, const ParameterValues& values);

/// Throws what `applyBodyValues` would.
void checkBodyValues(const mjModel_& model, const ParameterValues& values);

}  // namespace twinbench

#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/base/geometry.h"
#include "core/base/parameter.h"
#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

/// How the paths of the model's parameters begin. mounting_parameters.h has all but the first.
inline constexpr std::array<std::string_view, 4> mechanismGroups{"body.", "joint.", "base.", "table."};

/// Whether the parameter is the model's, and not an actuator's.
inline bool isMechanismPath(std::string_view path) {
  return std::ranges::any_of(mechanismGroups,
                             [&](std::string_view group) { return path.starts_with(group); });
}

/// xx, yy, zz, xy, xz and yz.
using InertiaTensor = std::array<double, 6>;
inline constexpr std::array<std::string_view, 6> inertiaNames{"inertia_x",  "inertia_y",  "inertia_z",
                                                              "inertia_xy", "inertia_xz", "inertia_yz"};

/// For each named body that can move: body.NAME.mass, .com_x to .com_z and `inertiaNames`. All are
/// in the body's own frame, and the inertias are about its centre of mass.
std::vector<ParameterInfo> describeBodies(const mjModel_& model);

/// The name of the body that the joint with this index of MuJoCo's moves.
std::string bodyNameOf(const mjModel_& model, int joint);

/// "Mass" for body.NAME.mass; empty if a body has no such parameter.
std::string_view bodyLabelOf(std::string_view path);

/// Writes the body.* entries of `values` into the model, which then needs mj_setConst.
/// Throws InputError if a body is left with an inertia that no solid can have.
void applyBodyValues(mjModel_& model, const ParameterValues& values);

/// Throws what `applyBodyValues` and `applyMountingValues` would.
void checkBodyValues(const mjModel_& model, const ParameterValues& values);

/// Fixes a mass to a body. `centre` is in the body's frame, and `moments` are about its axes. The model then
/// needs mj_setConst.
void addMass(mjModel_& model, int body, double mass, const Placement& centre, Vector3 moments);

/// Principal moments of inertia, and the turn to their axes.
struct PrincipalInertia {
  Vector3 moments;
  Rotation axes;
};

/// The moments ascend.
PrincipalInertia principalInertiaOf(const InertiaTensor& tensor);

/// The tensor itself if a solid can have it, and else the nearest that one can.
InertiaTensor nearestSolid(const InertiaTensor& tensor);

}  // namespace twinbench

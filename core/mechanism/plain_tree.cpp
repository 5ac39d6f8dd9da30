#include "core/mechanism/plain_tree.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <vector>

#include "core/base/parameter.h"

namespace twinbench {
namespace {

bool anyNonZero(const double* values, std::ptrdiff_t count) {
  return std::any_of(values, values + count, [](double value) { return value != 0; });
}

/// Whether MuJoCo's filters let these two geoms collide.
bool passesFilters(const mjModel& model, int first, int second) {
  const auto [lower, higher] = std::minmax(model.geom_bodyid[first], model.geom_bodyid[second]);
  const int lowerWeld = model.body_weldid[lower];
  const int higherWeld = model.body_weldid[higher];
  const auto weldAbove = [&](int weld) { return model.body_weldid[model.body_parentid[weld]]; };
  const bool neighbours = lowerWeld != 0 && higherWeld != 0 &&
                          (model.opt.disableflags & mjDSBL_FILTERPARENT) == 0 &&
                          (weldAbove(lowerWeld) == higherWeld || weldAbove(higherWeld) == lowerWeld);
  const bool compatible = (model.geom_contype[first] & model.geom_conaffinity[second]) != 0 ||
                          (model.geom_contype[second] & model.geom_conaffinity[first]) != 0;
  return compatible && lowerWeld != higherWeld && !neighbours &&
         std::count(model.exclude_signature, model.exclude_signature + model.nexclude,
                    (lower << 16) + higher) == 0;
}

/// A sphere that holds a geom, with its margin, in every pose.
struct SweptSphere {
  const double* centre;
  double radius;
};

SweptSphere sweptSphereOf(const mjModel& model, const mjData& data, std::ptrdiff_t geom) {
  SweptSphere sphere{data.geom_xpos + 3 * geom,
                     model.geom_rbound[geom] + model.geom_margin[geom] + model.geom_gap[geom]};
  for (int body = model.geom_bodyid[geom]; body != 0; body = model.body_parentid[body]) {
    for (std::ptrdiff_t joint = model.body_jntadr[body] + model.body_jntnum[body] - 1;
         model.body_jntnum[body] > 0 && joint >= model.body_jntadr[body]; --joint) {
      const double* anchor = data.xanchor + 3 * joint;
      sphere = {anchor, model.jnt_type[joint] == mjJNT_HINGE
                            ? sphere.radius + mju_dist3(sphere.centre, anchor)
                            : unlimited};
    }
  }
  return sphere;
}

/// MuJoCo's planes are always static, and solid behind.
bool canNeverTouch(const mjModel& model, const mjData& data, const std::vector<SweptSphere>& spheres,
                   std::ptrdiff_t first, std::ptrdiff_t second) {
  if (model.geom_type[second] == mjGEOM_PLANE) {
    std::swap(first, second);
  }
  const double* from = spheres[first].centre;
  const double* to = spheres[second].centre;
  const double* axes = data.geom_xmat + 9 * first;
  const double distance =
      model.geom_type[first] == mjGEOM_PLANE
          ? (to[0] - from[0]) * axes[2] + (to[1] - from[1]) * axes[5] + (to[2] - from[2]) * axes[8]
          : mju_dist3(from, to);
  return distance > spheres[first].radius + spheres[second].radius &&
         (model.opt.enableflags & mjENBL_OVERRIDE) == 0;
}

std::optional<std::string> possibleContact(const mjModel& model) {
  if ((model.opt.disableflags & (mjDSBL_CONTACT | mjDSBL_CONSTRAINT)) != 0) {
    return std::nullopt;
  }
  if (model.npair > 0) {
    return "the model has contact pairs";
  }
  DataHandle data;  // Most plain trees have no pair to look at.
  std::vector<SweptSphere> spheres;
  for (int first = 0; first < model.ngeom; ++first) {
    for (int second = 0; second < first; ++second) {
      if (!passesFilters(model, first, second)) {
        continue;
      }
      if (!data) {
        data.reset(mj_makeData(&model));
        mj_kinematics(&model, data.get());
        for (int geom = 0; geom < model.ngeom; ++geom) {
          spheres.push_back(sweptSphereOf(model, *data, geom));
        }
      }
      if (!canNeverTouch(model, *data, spheres, first, second)) {
        return fmt::format("{} may touch {}", nameOrNumber(model, mjOBJ_GEOM, first),
                           nameOrNumber(model, mjOBJ_GEOM, second));
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> obstacleToPlainTree(const mjModel& model, bool contacts) {
  const mjOption& options = model.opt;
  for (const auto& [present, what] : std::initializer_list<std::pair<bool, const char*>>{
           {model.nv != model.njnt, "a free or ball joint"},
           {model.neq > 0, "equality constraints"},
           {model.ntendon > 0, "tendons"},
           {model.nflex > 0, "flexible bodies"},
           {model.nplugin > 0, "plugins"},
           {options.density > 0 || options.viscosity > 0, "a fluid"},
           {anyNonZero(model.jnt_stiffnesspoly, mjNPOLY * model.njnt) ||
                anyNonZero(model.dof_dampingpoly, mjNPOLY * model.nv),
            "nonlinear springs or dampers"},
           {(options.disableflags & (mjDSBL_SPRING | mjDSBL_DAMPER | mjDSBL_EULERDAMP)) != 0,
            "its springs, dampers or implicit damping switched off"},
           {options.integrator == mjINT_IMPLICIT && model.nv > 1, "the fully implicit integrator"}}) {
    if (present) {
      return fmt::format("the model has {}", what);
    }
  }
  return contacts ? possibleContact(model) : std::nullopt;
}

}  // namespace twinbench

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

bool isActiveEquality(const mjModel& model, int equality) {
  return model.eq_active0[equality] && (model.opt.disableflags & (mjDSBL_EQUALITY | mjDSBL_CONSTRAINT)) == 0;
}

bool hasOtherEqualities(const mjModel& model) {
  for (int equality = 0; equality < model.neq; ++equality) {
    if (isActiveEquality(model, equality) && !isActiveMimic(model, equality)) {
      return true;
    }
  }
  return false;
}

/// Whether any solimp's curve is neither a line nor two parabolas.
bool hasOddPower(const double* impedances, std::ptrdiff_t count) {
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    if (const double* each = impedances + mjNIMP * i; each[0] != each[1] && each[4] > 1 && each[4] != 2) {
      return true;
    }
  }
  return false;
}

bool hasLongLimb(const mjModel& model) {
  const std::vector<std::size_t> numbers = limbNumbersOf(model);
  return std::ranges::any_of(numbers, [&](std::size_t limb) {
    return static_cast<std::size_t>(std::ranges::count(numbers, limb)) > maxLimbJoints;
  });
}

std::optional<std::string> firstPresent(std::initializer_list<std::pair<bool, const char*>> obstacles) {
  const auto* const found = std::ranges::find(obstacles, true, &std::pair<bool, const char*>::first);
  return found != obstacles.end() ? std::optional(fmt::format("the model has {}", found->second))
                                  : std::nullopt;
}

}  // namespace

bool isActiveMimic(const mjModel& model, int equality) {
  return isActiveEquality(model, equality) && model.eq_type[equality] == mjEQ_JOINT;
}

std::vector<std::size_t> limbNumbersOf(const mjModel& model) {
  std::vector<int> firsts(model.njnt);  // For each joint, the first of its limb.
  for (int joint = 0; joint < model.njnt; ++joint) {
    firsts[joint] = model.dof_parentid[joint] < 0 ? joint : firsts[model.dof_parentid[joint]];
  }
  for (int equality = 0; equality < model.neq; ++equality) {
    if (isActiveMimic(model, equality) && model.eq_obj2id[equality] >= 0) {
      const auto [kept, joined] =
          std::minmax({firsts[model.eq_obj1id[equality]], firsts[model.eq_obj2id[equality]]});
      std::ranges::replace(firsts, joined, kept);
    }
  }
  std::vector<std::size_t> numbers(model.njnt);
  std::size_t count = 0;
  for (int joint = 0; joint < model.njnt; ++joint) {
    numbers[joint] = firsts[joint] == joint ? count++ : numbers[firsts[joint]];
  }
  return numbers;
}

std::optional<std::string> obstacleToSubSteps(const mjModel& model) {
  return firstPresent({{model.nflex > 0, "flexible bodies"},
                       {model.nplugin > 0, "plugins"},
                       {model.na > 0 || model.nhistory > 0, "actuators that have a state"}});
}

std::optional<std::string> obstacleToPlainTree(const mjModel& model, bool contacts) {
  const mjOption& options = model.opt;
  if (auto obstacle = firstPresent(
          {{model.nv != model.njnt, "a free or ball joint"},
           {hasOtherEqualities(model), "equality constraints"},
           {model.ntendon > 0, "tendons"},
           {model.nflex > 0, "flexible bodies"},
           {model.nplugin > 0, "plugins"},
           {options.density > 0 || options.viscosity > 0, "a fluid"},
           {anyNonZero(model.jnt_stiffnesspoly, mjNPOLY * model.njnt) ||
                anyNonZero(model.dof_dampingpoly, mjNPOLY * model.nv),
            "nonlinear springs or dampers"},
           {(options.disableflags & (mjDSBL_SPRING | mjDSBL_DAMPER | mjDSBL_EULERDAMP)) != 0,
            "its springs, dampers or implicit damping switched off"},
           {options.integrator == mjINT_IMPLICIT && model.nv > 1, "the fully implicit integrator"},
           {(options.enableflags & mjENBL_DIAGEXACT) != 0 || options.noslip_iterations > 0 ||
                hasOddPower(model.jnt_solimp, model.njnt) || hasOddPower(model.eq_solimp, model.neq),
            "unusual solver settings"},
           {model.nv == model.njnt && hasLongLimb(model), "a limb of more than 48 joints"}})) {
    return obstacle;
  }
  return contacts ? possibleContact(model) : std::nullopt;
}

}  // namespace twinbench

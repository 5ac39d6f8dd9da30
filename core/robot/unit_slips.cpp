#include "core/robot/unit_slips.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr double minSize = 0.25;  // m. A model with no shapes may have no size.
// Heuristics: a link's radius of gyration over the model's size.
constexpr double warningGyration = 3;
constexpr double errorGyration = 30;
// A limit between the two looks like degrees. Three turns are usual in a wrist, and far more stand for no
// limit.
constexpr double maxUsualRadians = 6.1 * std::numbers::pi;
constexpr double maxUsualDegrees = 720;
// A limit in degrees between the two looks like radians. A narrower range is usual for backlash.
constexpr double maxBacklashDegrees = 1.01;
constexpr double fullTurnRoundedUp = 6.3;

/// The larger of a hinge's limits, in rad; 0 if it has none.
double largestLimitOf(const mjModel& model, std::ptrdiff_t joint) {
  return model.jnt_type[joint] == mjJNT_HINGE && model.jnt_limited[joint]
             ? std::max(std::abs(model.jnt_range[2 * joint]), std::abs(model.jnt_range[2 * joint + 1]))
             : 0.0;
}

}  // namespace

Warnings unitMistakesInUrdf(const mjModel& model) {
  Warnings mistakes;
  const double size = std::max(model.stat.extent, minSize);
  for (int body = 1; body < model.nbody; ++body) {
    const double* moments = model.body_inertia + std::ptrdiff_t{3} * body;
    const double radius = std::sqrt(*std::max_element(moments, moments + 3) / model.body_mass[body]);
    if (model.body_weldid[body] != 0 && radius > warningGyration * size) {
      const std::string name = nameOrNumber(model, mjOBJ_BODY, body);
      const std::string text = fmt::format(
          "link {} has a radius of gyration of {:.3g} m, in a robot of about {:.2g} m. Its inertia must be "
          "in "
          "kg·m², and may be in kg·mm² or g·mm².",
          inQuotes(name), radius, size);
      mistakes.push_back(radius > errorGyration * size ? Finding::error("inertia-too-large", name, text)
                                                       : Finding::warning("inertia-too-large", name, text));
    }
  }
  for (int joint = 0; joint < model.njnt; ++joint) {
    if (const double limit = largestLimitOf(model, joint);
        limit > maxUsualRadians && limit <= maxUsualDegrees) {
      const std::string name = nameOrNumber(model, mjOBJ_JOINT, joint);
      mistakes.push_back(Finding::warning(
          "joint-range", name,
          fmt::format(
              "joint {} has a limit of {:g} rad, or {:.1f} turns. If that is meant as degrees, its end "
              "stops are missing: URDF has radians.",
              inQuotes(name), limit, limit / (360 * degree))));
    }
  }
  return mistakes;
}

Warnings radiansTakenForDegrees(const mjModel& model) {
  Warnings mistakes;
  for (int joint = 0; joint < model.njnt; ++joint) {
    if (const double limit = largestLimitOf(model, joint) / degree;
        limit > maxBacklashDegrees && limit < fullTurnRoundedUp &&
        std::abs(limit - std::round(limit)) > 1e-6) {
      const std::string name = nameOrNumber(model, mjOBJ_JOINT, joint);
      mistakes.push_back(Finding::warning(
          "joint-range", name,
          fmt::format(
              "joint {} has a limit of only {:.4g} degrees. If that is meant as radians, add <compiler "
              "angle=\"radian\"/>.",
              inQuotes(name), limit)));
    }
  }
  return mistakes;
}

}  // namespace twinbench

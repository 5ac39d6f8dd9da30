#include "core/robot/inertia_repair.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr double tokenMass = 1e-3;        // kg
constexpr double tokenMoment = 1e-7;      // kg·m²
constexpr double minSpread = 1e-13;       // kg·m². MuJoCo refuses moments near 1e-15.
constexpr double roundingInFiles = 1e-4;  // Of the largest moment.

std::string textOf(Vector3 moments) {
  return fmt::format("{:.3g}, {:.3g} and {:.3g} kg·m²", moments.x, moments.y, moments.z);
}

/// A solid's spread along each axis, ∫x² dm = (Iy + Iz − Ix)/2, cannot be negative. Those that are become
/// zero.
Vector3 nearestPossible(Vector3 moments) {
  const double half = (moments.x + moments.y + moments.z) / 2;
  const double least = std::max(minSpread, 1e-9 * half);
  const Vector3 spread{std::max(half - moments.x, least), std::max(half - moments.y, least),
                       std::max(half - moments.z, least)};
  return {spread.y + spread.z, spread.x + spread.z, spread.x + spread.y};
}

}  // namespace

LinkInertia possibleInertiaOf(const UrdfLink& link, bool needsMass, Warnings& warnings) {
  const std::string name = "link " + inQuotes(link.name);
  LinkInertia inertia{link.mass, principalInertiaOf(link.inertia)};
  inertia.principal.axes = link.centre.rotation * inertia.principal.axes;
  Vector3& moments = inertia.principal.moments;
  if (link.mass < 0) {
    warnings.push_back(
        Finding::warning("link-inertia", link.name,
                         fmt::format("{} has a mass of {:g} kg, which is taken as none.", name, link.mass)));
  }
  if (link.mass < 1e-12) {
    if (!needsMass) {
      return {};
    }
    warnings.push_back(
        Finding::note("link-inertia", link.name,
                      fmt::format("{} moves but has no mass, so it gets {:g} g.", name, 1e3 * tokenMass)));
    return {tokenMass, {{tokenMoment, tokenMoment, tokenMoment}}};
  }
  const Vector3 stated = moments;
  moments = nearestPossible(stated);
  if (stated == Vector3()) {
    moments = std::max(0.4e-6 * link.mass, minSpread) * Vector3{1, 1, 1};
    warnings.push_back(Finding::warning(
        "link-inertia", link.name,
        fmt::format("{} has mass but no inertia, so it gets that of a ball of 1 mm radius.", name)));
  } else if (distance(stated, moments) > roundingInFiles * stated.norm() + 4 * minSpread) {
    warnings.push_back(Finding::warning(
        "link-inertia", link.name,
        fmt::format("{} has the principal moments {}, which no solid can have. They are now {}.", name,
                    textOf(stated), textOf(moments))));
  }
  return inertia;
}

}  // namespace twinbench

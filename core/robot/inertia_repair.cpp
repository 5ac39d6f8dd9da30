#include "core/robot/inertia_repair.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"

namespace twinbench {
namespace {

// Assumed, for a link that moves but states no mass.
constexpr double placeholderMass = 1e-3;    // kg
constexpr double placeholderMoment = 1e-7;  // kg·m²
constexpr double minSpread = 1e-13;         // kg·m². MuJoCo refuses moments near 1e-15.
constexpr double roundingInFiles = 1e-4;    // Relative to the moments' norm.
constexpr double minRelativeSpread = 1e-9;  // Relative to the sum of the spreads.
constexpr double smallBallMoment = 0.4e-6;  // m²: 2/5·r² of a ball of 1 mm radius.

std::string textOf(Vector3 moments) {
  return fmt::format("{:.3g}, {:.3g} and {:.3g} kg·m²", moments.x, moments.y, moments.z);
}

/// A solid's spread along each axis, ∫x² dm = (Iy + Iz − Ix)/2, cannot be negative. Those that are become
/// zero.
Vector3 nearestPhysical(Vector3 moments) {
  const double half = (moments.x + moments.y + moments.z) / 2;
  const double lowest = std::max(minSpread, minRelativeSpread * half);
  const Vector3 spread{std::max(half - moments.x, lowest), std::max(half - moments.y, lowest),
                       std::max(half - moments.z, lowest)};
  return {spread.y + spread.z, spread.x + spread.z, spread.x + spread.y};
}

}  // namespace

LinkInertia physicalInertiaOf(const UrdfLink& link, bool needsMass, Warnings& warnings) {
  const std::string name = "link " + inQuotes(link.name);
  LinkInertia inertia{link.mass, principalInertiaOf(link.inertia)};
  inertia.principal.axes = link.centre.rotation * inertia.principal.axes;
  Vector3& moments = inertia.principal.moments;
  if (link.mass < 0) {
    warnings.push_back(
        Finding::warning("link-inertia", link.name,
                         fmt::format("{} has a mass of {:g} kg, which is taken as none.", name, link.mass)));
  }
  if (link.mass < minLinkMass) {
    if (!needsMass) {
      return {};
    }
    warnings.push_back(Finding::note(
        "link-inertia", link.name,
        fmt::format("{} moves but has no mass, so it gets {:g} g.", name, 1e3 * placeholderMass)));
    return {placeholderMass, {{placeholderMoment, placeholderMoment, placeholderMoment}}};
  }
  const Vector3 stated = moments;
  moments = nearestPhysical(stated);
  if (stated == Vector3()) {
    moments = std::max(smallBallMoment * link.mass, minSpread) * Vector3{1, 1, 1};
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

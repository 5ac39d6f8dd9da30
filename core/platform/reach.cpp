#include "core/platform/reach.h"

#include <algorithm>
#include <numbers>

namespace twinbench {
namespace {

constexpr double minDeterminant = 1e-9;  // Relative to home's. Below it the sign may be rounding's.
constexpr std::size_t maxCells = 2500;
constexpr int maxHalvings = 24;

Box boxAround(const std::vector<Vector3>& centres, Vector3 half) {
  Box box{centres.front(), centres.front()};
  for (const Vector3& centre : centres) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], centre[axis] - half[axis]);
      box.high[axis] = std::max(box.high[axis], centre[axis] + half[axis]);
    }
  }
  return box;
}

}  // namespace

Reach::Reach(const Platform& platform, const Rotation& rotation)
    : design_(platform.design()),
      legs_(platform.geometry(), {{}, rotation}),
      homeDeterminant_(LegLines(platform.geometry(), platform.home()).determinant()) {
  const auto addCone = [&](PlatformLimit limit, std::size_t leg, Vector3 axis, double angle) {
    if (angle < std::numbers::pi) {
      bounds_.push_back({limit, leg, 0, axis, std::cos(angle), std::sin(angle)});
    }
  };
  constexpr Vector3 up{0, 0, 1};
  const PlatformGeometry& geometry = platform.geometry();
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    bounds_.push_back({PlatformLimit::Retracted, leg});
    bounds_.push_back({PlatformLimit::Extended, leg});
    addCone(PlatformLimit::BaseAngle, leg, geometry.baseAxes[leg], design_.baseAngleLimit);
    addCone(PlatformLimit::PlatformAngle, leg, rotation * geometry.platformAxes[leg],
            design_.platformAngleLimit);
    addCone(PlatformLimit::Plate, leg, up, std::numbers::pi / 2);
    addCone(PlatformLimit::Plate, leg, rotation * up, std::numbers::pi / 2);
  }
  for (std::size_t leg = 0; leg < legCount && design_.legRadius > 0; ++leg) {
    for (std::size_t other = leg + 1; other < legCount; ++other) {
      bounds_.push_back({PlatformLimit::Clearance, leg, other});
    }
  }
  bounds_.push_back({PlatformLimit::Singularity});
}

double Reach::marginOf(const Bound& bound, const LegLines& legs) const {
  const Vector3 span = legs.span(bound.leg);
  switch (bound.limit) {
    case PlatformLimit::Retracted:
      return span.norm() - design_.legLength;
    case PlatformLimit::Extended:
      return design_.legLength + design_.stroke - span.norm();
    case PlatformLimit::Clearance:
      return legs.distanceBetween(bound.leg, bound.otherLeg) - 2 * design_.legRadius;
    case PlatformLimit::Singularity:
      return design_.stroke * (legs.determinant() / homeDeterminant_ - minDeterminant);
    default:  // The length times the sine of the angle that is left.
      return bound.sine * span.dot(bound.axis) - bound.cosine * span.cross(bound.axis).norm();
  }
}

double Reach::margin(std::size_t bound, Vector3 position) const {
  return marginOf(bounds_[bound], legsAt(position));
}

Vector3 Reach::gradient(std::size_t bound, Vector3 position) const {
  constexpr double relativeStep = 1e-7;  // For a forward difference.
  const double step = relativeStep * design_.legLength;
  const double here = margin(bound, position);
  Vector3 slope;
  for (int axis = 0; axis < 3; ++axis) {
    Vector3 aside = position;
    aside[axis] += step;
    slope[axis] = (margin(bound, aside) - here) / step;
  }
  return slope;
}

bool Reach::contains(Vector3 position, double slack) const {
  const LegLines legs = legsAt(position);
  return std::all_of(bounds_.begin(), bounds_.end(),
                     [&](const Bound& bound) { return marginOf(bound, legs) >= -slack; });
}

Reach::Search Reach::search() const {
  Search found;
  double minViolation = unlimited;
  const auto minMarginAt = [&](Vector3 position) {
    const LegLines legs = legsAt(position);
    double minMargin = unlimited;
    double violation = 0;
    for (const Bound& bound : std::span(bounds_).first(bounds_.size() - 1)) {
      const double each = marginOf(bound, legs);
      minMargin = std::min(minMargin, each);
      if (each < 0) {
        violation += each * each;
      }
    }
    if (violation < minViolation) {
      minViolation = violation;
      found.best = position;
    }
    return minMargin;
  };

  // The first leg keeps the centre within this cube.
  double half = design_.legLength + design_.stroke;
  std::vector<Vector3> cells{-1 * legs_.span(0)};
  for (int halving = 0; halving < maxHalvings && !cells.empty() && cells.size() <= maxCells; ++halving) {
    half /= 2;
    std::vector<Vector3> kept;
    for (std::size_t index = 0; index < 8 * cells.size(); ++index) {
      const auto side = [&](std::size_t bit) { return (index & bit) != 0 ? half : -half; };
      const Vector3 centre = cells[index / 8] + Vector3{side(1), side(2), side(4)};
      if (minMarginAt(centre) >= -std::numbers::sqrt3 * half) {
        kept.push_back(centre);
      }
    }
    cells = std::move(kept);
  }
  if (!cells.empty()) {
    found.box = boxAround(cells, {half, half, half});
  }
  return found;
}

}  // namespace twinbench

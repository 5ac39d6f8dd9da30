#pragma once

#include <vector>

#include "core/base/geometry.h"

namespace twinbench {

/// Straight pieces through points in space. A place on it is given by its arc length, in m.
class Polyline {
 public:
  Polyline() = default;
  /// A point that repeats the one before is left out.
  explicit Polyline(const std::vector<Vector3>& points);

  [[nodiscard]] const std::vector<Vector3>& points() const { return points_; }
  [[nodiscard]] double length() const { return along_.empty() ? 0.0 : along_.back(); }

  // `pointAt`, `tangentAt` and `placeOf` need at least one point. `along` is clamped to the ends.
  [[nodiscard]] Vector3 pointAt(double along) const;
  [[nodiscard]] Vector3 tangentAt(double along) const;
  /// The arc length at which the polyline is nearest to `point`.
  [[nodiscard]] double placeOf(Vector3 point) const;

  /// With only the points that it takes to stay within `tolerance`, after Douglas and Peucker.
  [[nodiscard]] Polyline simplified(double tolerance) const;

 private:
  [[nodiscard]] std::size_t pieceAt(double along) const;

  std::vector<Vector3> points_;
  std::vector<double> along_;
};

/// How far, from 0 to 1, the nearest point to `point` lies along the straight piece.
double nearestFraction(Vector3 from, Vector3 to, Vector3 point);

inline double distanceToPiece(Vector3 from, Vector3 to, Vector3 point) {
  return distance(between(from, to, nearestFraction(from, to, point)), point);
}

}  // namespace twinbench

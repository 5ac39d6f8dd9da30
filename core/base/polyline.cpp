#include "core/base/polyline.h"

#include <algorithm>

namespace twinbench {

double nearestFraction(Vector3 from, Vector3 to, Vector3 point) {
  const Vector3 piece = to - from;
  return from == to ? 0.0 : std::clamp((point - from).dot(piece) / piece.dot(piece), 0.0, 1.0);
}

Polyline::Polyline(const std::vector<Vector3>& points) {
  for (const Vector3& point : points) {
    const double along = points_.empty() ? 0.0 : length() + distance(points_.back(), point);
    if (points_.empty() || along > length()) {
      along_.push_back(along);
      points_.push_back(point);
    }
  }
}

std::size_t Polyline::pieceAt(double along) const {
  return static_cast<std::size_t>(std::upper_bound(along_.begin() + 1, along_.end() - 1, along) -
                                  along_.begin() - 1);
}

Vector3 Polyline::pointAt(double along) const {
  if (along <= 0 || along >= length()) {
    return along <= 0 ? points_.front() : points_.back();
  }
  const std::size_t piece = pieceAt(along);
  return between(points_[piece], points_[piece + 1],
                 (along - along_[piece]) / (along_[piece + 1] - along_[piece]));
}

Vector3 Polyline::tangentAt(double along) const {
  if (points_.size() < 2) {
    return {};
  }
  const std::size_t piece = pieceAt(along);
  return (points_[piece + 1] - points_[piece]).normalized();
}

double Polyline::placeOf(Vector3 point) const {
  double minDistance = distance(points_.back(), point);
  double place = length();
  const auto consider = [&](std::size_t piece) {
    const double fraction = nearestFraction(points_[piece], points_[piece + 1], point);
    if (const double gap = distance(between(points_[piece], points_[piece + 1], fraction), point);
        gap < minDistance) {
      minDistance = gap;
      place = std::lerp(along_[piece], along_[piece + 1], fraction);
    }
  };
  const auto stride = static_cast<std::size_t>(std::sqrt(points_.size()));
  for (std::size_t piece = 0; piece + 1 < points_.size(); piece += stride) {
    consider(piece);
  }
  // From a corner that is d away, nothing within d − minDistance along the line can be nearer.
  for (std::size_t piece = 0; piece + 1 < points_.size();) {
    consider(piece);
    ++piece;
    const double safeSkip = distance(points_[piece], point) - minDistance;
    piece = std::max(piece, pieceAt(along_[piece] + safeSkip));
  }
  return place;
}

Polyline Polyline::simplified(double tolerance) const {
  if (points_.size() < 3) {
    return *this;
  }
  std::vector<Vector3> kept{points_.front()};
  std::vector<std::size_t> ends{points_.size() - 1};
  for (std::size_t start = 0; !ends.empty();) {
    std::size_t worst = start;
    double farthest = tolerance;
    for (std::size_t i = start + 1; i < ends.back(); ++i) {
      if (const double gap = distanceToPiece(points_[start], points_[ends.back()], points_[i]);
          gap > farthest) {
        farthest = gap;
        worst = i;
      }
    }
    if (worst > start) {
      ends.push_back(worst);
    } else {
      start = ends.back();
      ends.pop_back();
      kept.push_back(points_[start]);
    }
  }
  return Polyline(kept);
}

}  // namespace twinbench

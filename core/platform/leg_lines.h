#pragma once

#include "core/platform/design.h"

namespace twinbench {

/// A force with its moment about the platform's centre, or a shift with a turn. In the base's frame.
struct Screw {
  Vector3 linear;
  Vector3 angular;
};

/// The legs as line segments in one pose, and their Jacobian. That turns a motion of the platform into the
/// legs' rates; its turns are scaled by the platform's radius, so that it has no unit.
class LegLines {
 public:
  /// `geometry` must outlive this.
  LegLines(const PlatformGeometry& geometry, const Placement& placement);

  /// The legs at this orientation, with the platform's centre somewhere else.
  [[nodiscard]] LegLines movedTo(Vector3 position) const;

  /// From the platform's centre to the leg's upper joint.
  [[nodiscard]] Vector3 arm(std::size_t leg) const { return arms_[leg]; }
  /// From the leg's lower joint to its upper one.
  [[nodiscard]] Vector3 span(std::size_t leg) const {
    return position_ + arms_[leg] - geometry_->baseJoints[leg];
  }
  /// The minimum distance between two legs' centre lines.
  [[nodiscard]] double distanceBetween(std::size_t first, std::size_t second) const;

  [[nodiscard]] double determinant() const;
  /// The inverse condition number: the smallest singular value over the largest.
  [[nodiscard]] double conditioning() const;
  /// J⁻ᵀ·wrench: the forces along the legs that add up to `wrench`. The pose must not be singular.
  [[nodiscard]] PerLeg<double> forcesFor(const Screw& wrench) const;
  /// J⁻¹·extensions: the platform's motion for small extensions of the legs. The pose must not be singular.
  [[nodiscard]] Screw motionFor(const PerLeg<double>& extensions) const;

 private:
  const PlatformGeometry* geometry_;
  Vector3 position_;
  PerLeg<Vector3> arms_;
};

}  // namespace twinbench

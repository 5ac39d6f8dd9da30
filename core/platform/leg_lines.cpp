#include "core/platform/leg_lines.h"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <algorithm>

namespace twinbench {
namespace {

using Matrix = Eigen::Matrix<double, 6, 6>;
using Column = Eigen::Matrix<double, 6, 1>;

double radiusOf(const LegLines& legs) {
  return legs.arm(0).norm();
}

Column columnOf(Vector3 linear, Vector3 angular) {
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

Matrix jacobianOf(const LegLines& legs) {
  const double radius = radiusOf(legs);
  Matrix jacobian;
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    const Vector3 along = legs.span(leg).normalized();
    jacobian.row(static_cast<Eigen::Index>(leg)) = columnOf(along, legs.arm(leg).cross(along) / radius);
  }
  return jacobian;
}

/// The fraction of the way along a segment at which it is nearest to a point. 0 if it has no length.
double nearestFractionOnSpan(Vector3 span, Vector3 point) {
  const double squared = span.dot(span);
  return squared > 0 ? std::clamp(span.dot(point) / squared, 0.0, 1.0) : 0.0;
}

}  // namespace

LegLines::LegLines(const PlatformGeometry& geometry, const Placement& placement)
    : geometry_(&geometry), position_(placement.position) {
  for (std::size_t leg = 0; leg < legCount; ++leg) {
    arms_[leg] = placement.rotation * geometry.platformJoints[leg];
  }
}

LegLines LegLines::movedTo(Vector3 position) const {
  LegLines moved = *this;
  moved.position_ = position;
  return moved;
}

double LegLines::distanceBetween(std::size_t first, std::size_t second) const {
  const Vector3 one = span(first);
  const Vector3 other = span(second);
  const Vector3 apart = geometry_->baseJoints[second] - geometry_->baseJoints[first];
  // Start where the infinite lines are nearest, or anywhere if they are parallel. The distance is convex, so
  // going over to the other segment and back settles it.
  const Vector3 normal = one.cross(other);
  const double squared = normal.dot(normal);
  const double start = squared > 0 ? std::clamp(apart.cross(other).dot(normal) / squared, 0.0, 1.0) : 0.0;
  const Vector3 onOther = apart + nearestFractionOnSpan(other, start * one - apart) * other;
  return distance(nearestFractionOnSpan(one, onOther) * one, onOther);
}

double LegLines::determinant() const {
  return jacobianOf(*this).partialPivLu().determinant();
}

double LegLines::conditioning() const {
  // From the eigenvalues of JᵀJ, which is several times quicker than a singular value decomposition, and good
  // to 1e-8.
  const Matrix jacobian = jacobianOf(*this);
  const Column squares =
      Eigen::SelfAdjointEigenSolver<Matrix>(jacobian.transpose() * jacobian, Eigen::EigenvaluesOnly)
          .eigenvalues();
  return squares[0] > 0 ? std::sqrt(squares[0] / squares[5]) : 0.0;
}

PerLeg<double> LegLines::forcesFor(const Screw& wrench) const {
  const Matrix transposed = jacobianOf(*this).transpose();
  PerLeg<double> forces{};
  Column::Map(forces.data()) =
      transposed.partialPivLu().solve(columnOf(wrench.linear, wrench.angular / radiusOf(*this)));
  return forces;
}

Screw LegLines::motionFor(const PerLeg<double>& extensions) const {
  const Column motion = jacobianOf(*this).partialPivLu().solve(Column(extensions.data()));
  return {Vector3::from(motion.data()), Vector3::from(motion.data() + 3) / radiusOf(*this)};
}

}  // namespace twinbench

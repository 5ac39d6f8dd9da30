#include "core/base/geometry.h"

#include <fmt/core.h>

#include <Eigen/Geometry>
#include <numbers>

namespace twinbench {
namespace {

Eigen::Quaterniond toEigen(const Rotation& rotation) {
  return {rotation.w, rotation.x, rotation.y, rotation.z};
}

}  // namespace

std::string formatPoint(Vector3 point) {
  const auto rounded = [](double value) { return std::round(1e4 * value) / 1e4 + 0.0; };
  return fmt::format("({:g}, {:g}, {:g}) m", rounded(point.x), rounded(point.y), rounded(point.z));
}

Rotation Rotation::fromRollPitchYaw(Vector3 angles) {
  return about({0, 0, angles.z}) * about({0, angles.y, 0}) * about({angles.x, 0, 0});
}

Rotation Rotation::about(Vector3 vector) {
  const Vector3 axis = std::sin(vector.norm() / 2) * vector.normalized();
  return {std::cos(vector.norm() / 2), axis.x, axis.y, axis.z};
}

Vector3 Rotation::rollPitchYaw() const {
  // Eigen's own angles keep the first within [0, π], which turns a small negative yaw into three large
  // angles.
  const Eigen::Matrix3d matrix = toEigen(*this).toRotationMatrix();
  const double cosPitch = std::hypot(matrix(0, 0), matrix(1, 0));
  const double pitch = std::atan2(-matrix(2, 0), cosPitch);
  constexpr double gimbalLock = 1e-8;  // Below this cos(pitch), roll and yaw cannot be told apart.
  if (cosPitch < gimbalLock) {
    return {0, pitch, std::atan2(-matrix(0, 1), matrix(1, 1))};
  }
  return {std::atan2(matrix(2, 1), matrix(2, 2)), pitch, std::atan2(matrix(1, 0), matrix(0, 0))};
}

Vector3 Rotation::vector() const {
  const Eigen::AngleAxisd turn(toEigen(*this));
  return turn.angle() * Vector3::from(turn.axis().data());
}

Rotation Rotation::operator*(const Rotation& other) const {
  const Eigen::Quaterniond product = toEigen(*this) * toEigen(other);
  return {product.w(), product.x(), product.y(), product.z()};
}

Vector3 Rotation::operator*(Vector3 point) const {
  const Eigen::Vector3d turned = toEigen(*this) * Eigen::Vector3d(point.x, point.y, point.z);
  return Vector3::from(turned.data());
}

Rotation between(const Rotation& from, const Rotation& to, double fraction) {
  return from == to ? from : from * Rotation::about(fraction * (from.inverse() * to).vector());
}

std::string formatAngles(const Rotation& rotation) {
  const Vector3 angles = rotation.rollPitchYaw();
  const auto degrees = [](double angle) { return std::round(180e3 / std::numbers::pi * angle) / 1e3 + 0.0; };
  return fmt::format("roll {:g}°, pitch {:g}° and yaw {:g}°", degrees(angles.x), degrees(angles.y),
                     degrees(angles.z));
}

}  // namespace twinbench

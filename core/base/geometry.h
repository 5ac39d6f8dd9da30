#pragma once

// Plain values for points and frames. Eigen does the work behind them, and stays out of the headers, where it
// would add seconds to every file that is compiled.

#include <cmath>
#include <string>

namespace twinbench {

struct Vector3 {
  double x = 0.0;
  double y = 0.0;
  double z = 0.0;

  static Vector3 from(const double* three) { return {three[0], three[1], three[2]}; }

  /// `axis` is 0, 1 or 2.
  double& operator[](int axis) {
    if (axis == 0) {
      return x;
    }
    return axis == 1 ? y : z;
  }
  double operator[](int axis) const {
    if (axis == 0) {
      return x;
    }
    return axis == 1 ? y : z;
  }

  [[nodiscard]] double dot(Vector3 other) const { return x * other.x + y * other.y + z * other.z; }
  [[nodiscard]] Vector3 cross(Vector3 other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }
  [[nodiscard]] double norm() const { return std::sqrt(dot(*this)); }
  /// Zero stays zero.
  [[nodiscard]] Vector3 normalized() const { return norm() > 0 ? *this / norm() : *this; }

  friend Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector3 operator*(double k, Vector3 a) { return {k * a.x, k * a.y, k * a.z}; }
  friend Vector3 operator/(Vector3 a, double k) { return {a.x / k, a.y / k, a.z / k}; }
  bool operator==(const Vector3&) const = default;
};

inline double distance(Vector3 from, Vector3 to) {
  return (to - from).norm();
}

/// Linear interpolation: `fraction` of the way from one point to the other.
inline Vector3 between(Vector3 from, Vector3 to, double fraction) {
  return from + fraction * (to - from);
}

/// "(0.4, 0, 1.2) m", to a tenth of a millimetre.
std::string formatPoint(Vector3 point);

/// A unit quaternion.
struct Rotation {
  double w = 1.0;
  double x = 0.0;
  double y = 0.0;
  double z = 0.0;

  /// Rz(yaw)·Ry(pitch)·Rx(roll), as in URDF.
  static Rotation fromRollPitchYaw(Vector3 angles);
  /// About `vector`, by its length in rad.
  static Rotation about(Vector3 vector);

  /// The pitch is within ±90°.
  [[nodiscard]] Vector3 rollPitchYaw() const;
  /// The inverse of `about`, by at most half a turn.
  [[nodiscard]] Vector3 vector() const;
  [[nodiscard]] Rotation inverse() const { return {w, -x, -y, -z}; }

  Rotation operator*(const Rotation& other) const;
  Vector3 operator*(Vector3 point) const;
  bool operator==(const Rotation&) const = default;
};

/// "roll 0°, pitch 90° and yaw 12.5°", to a thousandth of a degree.
std::string formatAngles(const Rotation& rotation);

/// Spherical linear interpolation (slerp): `fraction` of the way along the shortest turn.
Rotation between(const Rotation& from, const Rotation& to, double fraction);

/// Where one frame is in another.
struct Placement {
  Vector3 position;
  Rotation rotation;

  Vector3 operator*(Vector3 point) const { return position + rotation * point; }
  bool operator==(const Placement&) const = default;
};

}  // namespace twinbench

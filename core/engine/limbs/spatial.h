#pragma once

// Featherstone's spatial algebra, for a double or for a pack of lanes. Eigen's types cannot hold packs.

#include "core/mechanism/plant/limb.h"

namespace twinbench {

template <class T>
Triple<T> operator+(const Triple<T>& a, const Triple<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
Triple<T> operator-(const Triple<T>& a, const Triple<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
Triple<T> operator*(const T& factor, const Triple<T>& a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}

template <class T>
T dot(const Triple<T>& a, const Triple<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
Triple<T> cross(const Triple<T>& a, const Triple<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A frame's three axes, in another frame.
template <class T>
using Axes = std::array<Triple<T>, 3>;

/// From the frame of `axes` into that other frame.
template <class T>
Triple<T> rotated(const Axes<T>& axes, const Triple<T>& a) {
  return a.x * axes[0] + a.y * axes[1] + a.z * axes[2];
}

template <class T>
Triple<T> operator*(const SymmetricMatrix<T>& matrix, const Triple<T>& a) {
  const auto& [d, p] = matrix;
  return {d.x * a.x + p.z * a.y + p.y * a.z, p.z * a.x + d.y * a.y + p.x * a.z,
          p.y * a.x + p.x * a.y + d.z * a.z};
}

template <class T>
SymmetricMatrix<T> rotated(const Axes<T>& axes, const SymmetricMatrix<T>& matrix) {
  const Triple<T> x{axes[0].x, axes[1].x, axes[2].x};
  const Triple<T> y{axes[0].y, axes[1].y, axes[2].y};
  const Triple<T> z{axes[0].z, axes[1].z, axes[2].z};
  const Triple<T> mx = matrix * x;
  const Triple<T> my = matrix * y;
  return {{dot(x, mx), dot(y, my), dot(z, matrix * z)}, {dot(z, my), dot(z, mx), dot(y, mx)}};
}

/// A motion, or a force with its moment as the angular part.
template <class T>
struct SpatialVector {
  Triple<T> angular;
  Triple<T> linear;
};

template <class T>
SpatialVector<T> operator+(const SpatialVector<T>& a, const SpatialVector<T>& b) {
  return {a.angular + b.angular, a.linear + b.linear};
}

template <class T>
T dot(const SpatialVector<T>& motion, const SpatialVector<T>& force) {
  return dot(motion.angular, force.angular) + dot(motion.linear, force.linear);
}

/// The rate of change of a motion that is fixed in a body which moves at `velocity`.
template <class T>
SpatialVector<T> crossMotion(const SpatialVector<T>& velocity, const SpatialVector<T>& motion) {
  return {cross(velocity.angular, motion.angular),
          cross(velocity.angular, motion.linear) + cross(velocity.linear, motion.angular)};
}

/// The rate of change of a force that is fixed in a body which moves at `velocity`.
template <class T>
SpatialVector<T> crossForce(const SpatialVector<T>& velocity, const SpatialVector<T>& force) {
  return {cross(velocity.angular, force.angular) + cross(velocity.linear, force.linear),
          cross(velocity.angular, force.linear)};
}

template <class T>
struct SpatialInertia {
  T mass;
  Triple<T> moment;               ///< The mass times its centre.
  SymmetricMatrix<T> rotational;  ///< About the origin.

  /// `central` is about the centre of mass.
  static SpatialInertia of(const T& mass, const Triple<T>& centre, const SymmetricMatrix<T>& central) {
    const Triple<T> moment = mass * centre;
    const Triple<T> squares{moment.x * centre.x, moment.y * centre.y, moment.z * centre.z};
    return {
        mass,
        moment,
        {central.diagonal + Triple<T>{squares.y + squares.z, squares.z + squares.x, squares.x + squares.y},
         central.products - Triple<T>{moment.y * centre.z, moment.z * centre.x, moment.x * centre.y}}};
  }

  SpatialInertia operator+(const SpatialInertia& other) const {
    return {
        mass + other.mass,
        moment + other.moment,
        {rotational.diagonal + other.rotational.diagonal, rotational.products + other.rotational.products}};
  }

  SpatialVector<T> operator*(const SpatialVector<T>& motion) const {
    return {rotational * motion.angular + cross(moment, motion.linear),
            mass * motion.linear - cross(moment, motion.angular)};
  }
};

}  // namespace twinbench

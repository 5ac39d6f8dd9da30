#pragma once

#include "core/engine/limbs/limb_packs.h"
#include "core/engine/limbs/spatial.h"
#include "core/mechanism/plain_tree.h"

namespace twinbench {

/// A link in the base's axes, about the anchor of its branch's first joint.
template <class T>
struct PlacedLink {
  Axes<T> axes;
  Triple<T> origin;
  SpatialVector<T> motion;  ///< Per unit of its joint's velocity.
  SpatialVector<T> velocity;
  SpatialVector<T> acceleration;  ///< With gravity's, and with none of any joint's.
  SpatialVector<T> force;
  SpatialInertia<T> inertia;

  Phasor<T>
      turn;  ///< Of a hinge. It is found first, for all joints, since it takes long and needs no parent.

  /// `parent` is null on the base.
  void place(const PlacedLink* parent, const Link<T>& link, Motion kind, JointState<T> joint,
             Triple<double> gravity) {
    const Triple<T> zero{T(0.0), T(0.0), T(0.0)};
    Axes<T> own = link.axes;
    Triple<T> anchor = zero;
    if (parent != nullptr) {
      own = {rotated(parent->axes, own[0]), rotated(parent->axes, own[1]), rotated(parent->axes, own[2])};
      anchor = parent->origin + rotated(parent->axes, link.origin);
    }
    if (kind == Motion::Rotary) {
      const auto [cosine, sine] = turn;
      own = {cosine * own[0] + sine * own[1], cosine * own[1] - sine * own[0], own[2]};
      motion = {own[2], cross(anchor, own[2])};
    } else {
      anchor = anchor + (joint.position - link.reference) * own[2];
      motion = {zero, own[2]};
    }
    axes = own;
    origin = anchor;
    inertia =
        SpatialInertia<T>::of(link.mass, anchor + rotated(own, link.centre), rotated(own, link.inertia));

    const SpatialVector<T> relative{joint.velocity * motion.angular, joint.velocity * motion.linear};
    if (parent != nullptr) {
      velocity = parent->velocity + relative;
      acceleration = parent->acceleration + crossMotion(parent->velocity, relative);
    } else {
      velocity = relative;
      acceleration = {zero, {T(-gravity.x), T(-gravity.y), T(-gravity.z)}};
    }
    force = inertia * acceleration + crossForce(velocity, inertia * velocity);
    if (inAnyLane(link.table.height > T(-unlimited))) [[unlikely]] {
      press(link.table);
    }
  }

  void press(const TableTop<T>& table) {
    const Triple<T> point = origin + rotated(axes, table.point);
    const Triple<T> push = table.forceAt(larger(table.height - point.z, T(0.0)),
                                         velocity.linear + cross(velocity.angular, point));
    force = {force.angular - cross(point, push), force.linear - push};
  }
};

/// A limb's mass matrix, as a lower triangle, by the composite rigid-body algorithm; and the torques of
/// gravity, of a table and of the Coriolis and centrifugal effects, by the recursive Newton-Euler algorithm.
template <class T>
[[gnu::flatten, gnu::noinline]] void rigidBodyTerms(const LimbPacks& shape, const Link<T>* links,
                                                    const JointState<T>* joints, T* mass, T* torques) {
  std::array<PlacedLink<T>, maxLimbJoints> placed;
  for (std::size_t i = 0; i < shape.joints; ++i) {
    placed[i].turn = phasorOfTurns((joints[i].position - links[i].reference) * T(0.5 * std::numbers::inv_pi));
  }
  for (std::size_t i = 0; i < shape.joints; ++i) {
    placed[i].place(shape.parents[i] < 0 ? nullptr : &placed[shape.parents[i]], links[i], shape.motions[i],
                    joints[i], shape.gravity);
  }
  for (std::size_t i = shape.joints; i-- > 0;) {
    const PlacedLink<T>& link = placed[i];
    const SpatialVector<T> momentum = link.inertia * link.motion;
    torques[i] = -dot(link.motion, link.force);
    mass[entryOf(i, i)] = dot(link.motion, momentum) + links[i].armature;
    int ancestor = shape.parents[i];
    for (std::size_t j = i; j-- > 0;) {
      const bool carries = static_cast<int>(j) == ancestor;
      mass[entryOf(i, j)] = carries ? dot(placed[j].motion, momentum) : T(0.0);
      ancestor = carries ? shape.parents[j] : ancestor;
    }
    if (shape.parents[i] >= 0) {
      PlacedLink<T>& parent = placed[shape.parents[i]];
      parent.force = parent.force + link.force;
      parent.inertia = parent.inertia + link.inertia;
    }
  }
}

/// Replaces a positive definite matrix, given as a lower triangle, by the negative of its inverse. This is
/// the sweep operator, which needs no pivoting.
template <std::size_t MaxSize, class T>
void negateAndInvert(T* matrix, std::size_t size) {
  std::array<T, MaxSize> column;
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    const T inverse = T(1.0) / matrix[entryOf(pivot, pivot)];
    for (std::size_t row = 0; row < size; ++row) {
      column[row] = matrix[entryOf(row, pivot)];
    }
    for (std::size_t row = 0; row < size; ++row) {
      const T factor = column[row] * inverse;
      for (std::size_t other = 0; other <= row; ++other) {
        if (row != pivot && other != pivot) {
          matrix[entryOf(row, other)] = matrix[entryOf(row, other)] - factor * column[other];
        }
      }
      matrix[entryOf(row, pivot)] = row == pivot ? -inverse : factor;
    }
  }
}

}  // namespace twinbench

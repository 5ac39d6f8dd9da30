#pragma once

#include <cstdint>

#include "core/engine/limbs/lone_joint.h"
#include "core/engine/limbs/ports.h"
#include "core/mechanism/plant/limb.h"

namespace twinbench {

/// A quantity along the parabola through its last three evaluations. `age` ticks after the last of them it is
/// value + age·slope + age·(age + the interval before)·curvature.
template <class T>
struct Trend {
  T value;
  T slope;
  T curvature;
};

template <class T>
struct LimbHead {
  T isAlive;        ///< 0 once it has run away.
  T isConstrained;  ///< Whether a constraint acted in the last step.
  T age;            ///< Ticks since its trends were evaluated.
  T lifetime;       ///< The age at which they are evaluated again.
  T lastInterval;   ///< Ticks
  T tolerance;      ///< Of the velocity's correction after one interval, in rad/s or m/s.
  T timeAtLimit;    ///< s
};

template <class T>
struct JointLanes {
  JointState<T> state;
  T low;
  T high;
  T coulomb;
  T viscous;
  T stiffness;
  T springPosition;
  T friction;
  T frictionLimit;
  T stoppingTorque;  ///< Per unit of velocity: 1/R's diagonal.
  T lingering;  ///< The fraction of its velocity that implicit damping leaves in the step in which it sticks.
  T correction;     ///< Of the velocity, for the last trend's error.
  T startVelocity;  ///< When the trends were evaluated.
  T acceleration;   ///< Per tick, over the interval before that.
};

template <class T>
struct ConstraintLanes {
  ConstraintTerms<T> terms;
  T force;
  // For this step.
  T sign;        ///< The joint's entry in the Jacobian.
  T leaderSign;  ///< A leader's.
  T minForce;
  T maxForce;
  T target;  ///< Of the velocity along the Jacobian, plus compliance·force.
  T compliance;
  T gain;  ///< Force per unit of error in that sum.
};

/// Packs of limbs that have one shape. Each pack has a block of numbers: its head, then its joints,
/// constraints and links, and then a lone joint's terms, or else the trends of R = h·(M + h·D)⁻¹, a lower
/// triangle row by row, and of the bias torques.
struct LimbPacks {
  std::size_t joints = 0;
  const int* parents = nullptr;  ///< −1 on the base.
  const Motion* motions = nullptr;
  std::size_t constraints = 0;
  const ConstraintShape* shapes = nullptr;
  Triple<double> gravity{};
  double step = 0.0;             ///< h, in s
  std::int64_t maxInterval = 1;  ///< Ticks; a power of two.

  std::size_t count = 0;
  const std::size_t* slots = nullptr;  ///< For each pack, each joint's first.
  Ports ports;
  double* blocks = nullptr;
  std::size_t blockSize = 0;  ///< This and the places within a block count numbers.
  std::size_t jointsAt = 0;
  std::size_t constraintsAt = 0;
  std::size_t linksAt = 0;
  std::size_t termsAt = 0;
};

/// One of those packs, or one limb if T is a double.
template <class T>
struct LimbPack {
  const LimbPacks& shape;
  const std::size_t* slots;
  T* block;

  LimbPack(const LimbPacks& packs, std::size_t index)
      : shape(packs),
        slots(packs.slots + index * packs.joints),
        block(reinterpret_cast<T*>(packs.blocks) + index * packs.blockSize) {}

  [[nodiscard]] LimbHead<T>& head() const { return *reinterpret_cast<LimbHead<T>*>(block); }
  [[nodiscard]] JointLanes<T>* joints() const {
    return reinterpret_cast<JointLanes<T>*>(block + shape.jointsAt);
  }
  [[nodiscard]] ConstraintLanes<T>* constraints() const {
    return reinterpret_cast<ConstraintLanes<T>*>(block + shape.constraintsAt);
  }
  [[nodiscard]] const Link<T>* links() const {
    return reinterpret_cast<const Link<T>*>(block + shape.linksAt);
  }
  [[nodiscard]] Trend<T>* trends() const { return reinterpret_cast<Trend<T>*>(block + shape.termsAt); }
  [[nodiscard]] LoneLanes<T>& lone() const { return *reinterpret_cast<LoneLanes<T>*>(block + shape.termsAt); }

  /// The lanes that are alive, and in which the condition does not hold; it never does for a NaN.
  template <class Mask>
  [[nodiscard]] Mask aliveUnless(Mask condition) const {
    return isOn(select(condition, T(0.0), head().isAlive));
  }

  /// Whether a lane that has not run away before does so now.
  [[nodiscard]] bool runsAway(T velocity) const {
    return inAnyLane(aliveUnless(magnitude(velocity) < T(maxJointSpeed)));
  }
};

/// The place of an entry of a symmetric matrix in its lower triangle.
[[gnu::always_inline]] constexpr std::size_t entryOf(std::size_t row, std::size_t column) {
  return row < column ? column * (column + 1) / 2 + row : row * (row + 1) / 2 + column;
}

}  // namespace twinbench

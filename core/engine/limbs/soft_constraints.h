#pragma once

#include "core/engine/limbs/limb_packs.h"

namespace twinbench {

/// A limb's end stops, mimics and friction losses in one step, as MuJoCo has them; see `Softness`. `response`
/// is R, as a lower triangle.
template <class T>
class SoftConstraints {
 public:
  /// Adds the last step's forces to `torques`, where they still act. Dry friction is solved under those.
  [[gnu::noinline, gnu::flatten]] static void prepare(const LimbPack<T>& limb, const T* response,
                                                      T* torques) {
    T isConstrained(0.0);
    for (std::size_t i = 0; i < limb.shape.constraints; ++i) {
      const auto& [kind, joint, leader] = limb.shape.shapes[i];
      const JointLanes<T>& own = limb.joints()[joint];
      ConstraintLanes<T>& row = limb.constraints()[i];
      const T distance = measure(row, kind, own, limb.joints()[leader].state.position);
      row.force = smaller(larger(row.force, row.minForce), row.maxForce);
      if (!inAnyLane(exceeds(row.sign, T(0.0)))) {
        continue;
      }
      isConstrained = larger(isConstrained, magnitude(row.sign));
      torques[joint] = torques[joint] + row.sign * row.force;
      T velocity = row.sign * own.state.velocity;
      T mobility = response[entryOf(joint, joint)];
      // MuJoCo solves for an acceleration that implicit damping then shrinks.
      T step = T(limb.shape.step) * (T(1.0) - own.lingering);
      if (kind == ConstraintShape::Mimic) {
        torques[leader] = torques[leader] + row.leaderSign * row.force;
        velocity = velocity + row.leaderSign * limb.joints()[leader].state.velocity;
        mobility = mobility + row.leaderSign * (T(2.0) * response[entryOf(joint, leader)] +
                                                row.leaderSign * response[entryOf(leader, leader)]);
        step = T(limb.shape.step);
      }
      const Softness<T>& softness = row.terms.softness;
      const T impedance = impedanceAt(softness, distance);
      row.target =
          velocity - step * (softness.damping * velocity + softness.stiffness * impedance * distance);
      row.compliance = step * softness.inverseWeight * (T(1.0) - impedance) / impedance;
      row.gain = T(1.0) / (mobility + row.compliance);
    }
    limb.head().isConstrained = isConstrained;
  }

  /// Projected Gauss-Seidel. `velocities` are at the step's end, under the forces so far.
  [[gnu::noinline, gnu::flatten]] static void solve(const LimbPack<T>& limb, const T* response,
                                                    T* velocities) {
    bool changed = true;
    for (int sweep = 0; changed && sweep < maxSweeps; ++sweep) {
      changed = false;
      for (std::size_t i = 0; i < limb.shape.constraints; ++i) {
        ConstraintLanes<T>& row = limb.constraints()[i];
        changed = (inAnyLane(exceeds(row.sign, T(0.0))) &&
                   relax(limb, limb.shape.shapes[i], row, response, velocities)) ||
                  changed;
      }
    }
  }

 private:
  static constexpr int maxSweeps = 50;
  static constexpr double tolerance = 1e-7;  // A fraction of the force.

  /// Sets the row's Jacobian and bounds, and returns its distance from being met.
  static T measure(ConstraintLanes<T>& row, ConstraintShape::Kind kind, const JointLanes<T>& joint,
                   T leader) {
    const T position = joint.state.position;
    if (kind == ConstraintShape::EndStop) {
      row.sign = select(position < joint.low, T(1.0), select(position > joint.high, T(-1.0), T(0.0)));
      row.minForce = T(0.0);
      row.maxForce = select(exceeds(row.sign, T(0.0)), T(unlimited), T(0.0));
      return smaller(position - joint.low, joint.high - position);
    }
    row.sign = T(1.0);
    row.maxForce = kind == ConstraintShape::Mimic ? T(unlimited) : row.terms.maxForce;
    row.minForce = -row.maxForce;
    if (kind == ConstraintShape::FrictionLoss) {
      return T(0.0);
    }
    const T x = leader - row.terms.leaderRest;
    T value(0.0);
    T slope(0.0);
    for (std::size_t power = row.terms.coefficients.size(); power-- > 0;) {
      slope = slope * x + value;
      value = value * x + row.terms.coefficients[power];
    }
    row.leaderSign = -slope;
    return position - value;
  }

  static T impedanceAt(const Softness<T>& softness, T distance) {
    const T x = smaller(magnitude(distance) / softness.width, T(1.0));
    const auto rises = x < softness.midpoint;
    const T fromEnd = select(rises, x, T(1.0) - x);
    const T parabola = fromEnd * fromEnd / select(rises, softness.midpoint, T(1.0) - softness.midpoint);
    const T fraction = select(isOn(softness.isQuadratic), select(rises, parabola, T(1.0) - parabola), x);
    return softness.minImpedance + fraction * (softness.maxImpedance - softness.minImpedance);
  }

  /// The joint's velocity as MuJoCo's solver sees it, before the other joints' implicit damping acts on it.
  static T beforeDamping(const LimbPack<T>& limb, std::size_t joint, const T* response, const T* velocities) {
    T velocity = velocities[joint];
    for (std::size_t i = 0; i < limb.shape.joints; ++i) {
      const JointLanes<T>& other = limb.joints()[i];
      if (i != joint) {
        velocity = velocity + response[entryOf(joint, i)] * other.viscous * (T(1.0) + other.lingering) *
                                  (velocities[i] - other.state.velocity);
      }
    }
    return velocity;
  }

  /// Returns whether the force has changed in any lane.
  static bool relax(const LimbPack<T>& limb, const ConstraintShape& joints, ConstraintLanes<T>& row,
                    const T* response, T* velocities) {
    const bool hasLeader = joints.kind == ConstraintShape::Mimic;
    T error = row.target - row.compliance * row.force -
              row.sign * (hasLeader ? velocities[joints.joint]
                                    : beforeDamping(limb, joints.joint, response, velocities));
    if (hasLeader) {
      error = error - row.leaderSign * velocities[joints.leader];
    }
    const T force = smaller(larger(row.force + row.gain * error, row.minForce), row.maxForce);
    const auto changes = exceeds(force - row.force, T(tolerance) * magnitude(force));
    if (!inAnyLane(changes)) {
      return false;
    }
    const T change = select(changes, force - row.force, T(0.0));
    row.force = select(changes, force, row.force);
    for (std::size_t i = 0; i < limb.shape.joints; ++i) {
      velocities[i] = velocities[i] + response[entryOf(i, joints.joint)] * (row.sign * change);
      if (hasLeader) {
        velocities[i] = velocities[i] + response[entryOf(i, joints.leader)] * (row.leaderSign * change);
      }
    }
    return true;
  }
};

}  // namespace twinbench

#pragma once

#include "core/actuator/parts/number.h"
#include "core/actuator/parts/signals.h"

namespace twinbench {

/// One joint alone, under MuJoCo's semi-implicit Euler step with implicit damping b and dry friction f:
///
///     (J/h + b)·ω' = J·ω/h + τ + f,        θ' = θ + h·ω'
///
/// f is the torque that would stop the joint within the step, clipped to the friction's limit, so a joint at
/// rest does not creep. `T` is a double or a pack of lanes. `FrictionProblem` does this for coupled joints.
template <class T>
struct Shaft {
  T period;          ///< h, in s
  T inertiaPerStep;  ///< J/h
  T viscous;         ///< b
  T coulomb;
  T mobility;  ///< 1/(J/h + b)

  static Shaft of(T step, T inertia, T viscous, T coulomb) {
    return {step, inertia / step, viscous, coulomb, T(1.0) / (inertia / step + viscous)};
  }

  /// The dry friction's limit, with what an actuator's effects add to `coulomb`.
  [[nodiscard]] T frictionLimit(T extra) const { return larger(coulomb + extra, T(0.0)); }

  /// Steps the joint under τ = `torque` + `load`, with |f| ≤ `limit`. Returns f.
  T step(JointState<T>& joint, T torque, T load, T limit) const {
    const T push = inertiaPerStep * joint.velocity + torque + load;
    const T held = clip(push - viscous * joint.velocity, limit);
    joint.velocity = (push - held) * mobility;
    joint.position = joint.position + period * joint.velocity;
    return -held;
  }
};

}  // namespace twinbench

#pragma once

#include "core/actuator/parts/signals.h"

namespace twinbench {

/// Torque, or its rate, per unit of each signal.
struct LinearGains {
  double position = 0.0;  ///< The reference less the sensed position.
  double velocity = 0.0;  ///< The sensed velocity, negated.
  double referenceVelocity = 0.0;
};

/// A law as the transfer function  proportional + integral/s.
struct LinearLaw {
  LinearGains proportional;
  LinearGains integral;
};

/// What a firmware's gains come to, in units of torque. The kernel runs it, and analyses take their linear
/// model from it. Firmwares and modes leave the terms that they lack at zero, so that all can share a pack of
/// lanes:
///
///     e = positionKp·(θref − θ) + feedforward·ωref − ω
///     τ = velocityKp·e + stiffness·(θref − θ) + damping·(ωref − ω) + torqueFeedforward·τref
///         + ∫ (velocityKi·e + positionKi·(θref − θ)) dt
template <class T>
struct ControlLaw {
  T positionKp{};
  T feedforward{};
  T velocityKp{};
  T velocityKi{};
  T stiffness{};
  T damping{};
  T positionKi{};
  T torqueFeedforward{};

  /// e + ω
  [[nodiscard]] T speedDemand(const Command<T>& reference, JointState<T> sensed) const {
    return positionKp * (reference.position - sensed.position) + feedforward * reference.velocity;
  }
  [[nodiscard]] T proportional(const Command<T>& reference, JointState<T> sensed, T speedError) const {
    return velocityKp * speedError +
           (stiffness * (reference.position - sensed.position) + torqueFeedforward * reference.torque +
            damping * (reference.velocity - sensed.velocity));
  }
  [[nodiscard]] T integrand(const Command<T>& reference, JointState<T> sensed, T speedError) const {
    return velocityKi * speedError + positionKi * (reference.position - sensed.position);
  }

  template <class U>
  [[nodiscard]] ControlLaw<U> as() const {
    return {U(positionKp), U(feedforward), U(velocityKp), U(velocityKi),
            U(stiffness),  U(damping),     U(positionKi), U(torqueFeedforward)};
  }
};

/// The law's response to a unit of each signal.
inline LinearLaw linearised(const ControlLaw<double>& law) {
  LinearLaw linear;
  const auto respond = [&](double LinearGains::*gain, const Command<double>& reference,
                           JointState<double> sensed) {
    const double speedError = law.speedDemand(reference, sensed) - sensed.velocity;
    linear.proportional.*gain = law.proportional(reference, sensed, speedError);
    linear.integral.*gain = law.integrand(reference, sensed, speedError);
  };
  respond(&LinearGains::position, {.position = 1}, {});
  respond(&LinearGains::velocity, {}, {.velocity = -1});
  respond(&LinearGains::referenceVelocity, {.velocity = 1}, {});
  return linear;
}

/// The loop on a series spring's torque, which adds to the demand.
template <class T>
struct SpringLaw {
  T kp;
  T ki;
  T kd;

  /// `rate` is that of the spring's torque.
  [[nodiscard]] T proportional(T error, T rate) const { return kp * error - kd * rate; }
  [[nodiscard]] T integrand(T error) const { return ki * error; }
};

}  // namespace twinbench

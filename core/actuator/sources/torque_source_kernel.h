#pragma once

#include "core/actuator/servo/servo.h"
#include "core/actuator/sources/torque_source.h"

namespace twinbench {

/// The simplest source of a `Servo`: its torque is the demand.
template <class T>
struct TorqueSource {
  struct State {
    T torque;
  };

  T ceiling{unlimited};

  TorqueSource(const TorqueSourceParameters& /*parameters*/, double /*step*/) {}

  [[nodiscard]] State start(T /*speed*/) const { return {T(0.0)}; }
  [[nodiscard]] Headroom<T> headroom(const State& /*state*/) const { return {ceiling, T(0.0), T(0.0)}; }
  /// One firmware period of the inner loop. `demand` is zero while `enable` is.
  void drive(State& state, T demand, T /*speedEstimate*/, T /*enable*/) const { state.torque = demand; }
  [[nodiscard]] T torque(const State& state) const { return state.torque; }
  /// How far above the reference temperature the friction is.
  [[nodiscard]] T temperatureRise(const State& /*state*/) const { return T(0.0); }
  /// One physics step, at whose end the rotor moves so.
  void advance(State& /*state*/, JointState<T> /*rotor*/) const {}
  void report(const State& /*state*/, Telemetry<T>& /*sample*/) const {}
};

}  // namespace twinbench

#pragma once

#include "core/actuator/servo/servo.h"
#include "core/actuator/sources/torque_source.h"

namespace twinbench {

/// The simplest source of a `Servo`: its torque is the demand, within its `SpeedLine`.
template <class T>
struct TorqueSource {
  /// Flat, as the kernel's is.
  struct State {
    T torque;
    T speed;
    T saturationSign;
  };

  T stallTorque;
  T slope;
  T lead;  ///< At a long step: the weight of `torqueAhead`, against the torque at the end of the last step.

  template <class Parameters>
  TorqueSource(const Parameters& /*kind*/, const ServoParts& parts, const Timing& timing)
      : stallTorque(parts.source.line.stallTorque),
        slope(parts.source.line.slope()),
        lead(1 - timing.holdLag) {}

  [[nodiscard]] State start(T speed) const { return {T(0.0), speed, T(0.0)}; }
  [[nodiscard]] Headroom<T> headroom(const State& state, Stages /*on*/) const {
    return {stallTorque, flagOf<T>(Limit::Torque), state.saturationSign};
  }

  /// One firmware period of the inner loop. The demand is zero while `enable` is.
  void drive(State& state, Demand<T> demand, T /*speedEstimate*/, T enable, Stages on) const {
    state.torque = demand.limited;
    if (on[Stage::SpeedLine]) {
      const T lost = slope * state.speed;
      state.torque = enable * clip(smaller(larger(demand.limited, -stallTorque - lost), stallTorque - lost),
                                   stallTorque);
      state.saturationSign = signOf(demand.limited - state.torque);
    }
  }

  [[nodiscard]] T torque(const State& state) const { return state.torque; }
  /// At the end of the coming step, if the speed stays as it is.
  [[nodiscard]] T torqueAhead(const State& state, Stages /*on*/) const { return state.torque; }
  /// How far above the reference temperature the friction is.
  [[nodiscard]] T temperatureRise(const State& /*state*/) const { return T(0.0); }
  /// One physics step, at whose end the rotor moves so.
  void advance(State& state, JointState<T> rotor, Stages /*on*/) const { state.speed = rotor.velocity; }
  void report(const State& state, Telemetry<T>& sample) const {
    sample.limit = sample.limit + magnitude(state.saturationSign) * flagOf<T>(Limit::Voltage);
  }
};

}  // namespace twinbench

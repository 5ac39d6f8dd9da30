#pragma once

#include "core/actuator/servo/servo.h"
#include "core/actuator/sources/mujoco_dcmotor.h"

namespace twinbench {

/// The equations of MuJoCo 3.12's `dcmotor` with the inputs "pos vel ff", so that every engine can run it. A
/// test holds it to MuJoCo's own.
///
///     v = clip(R/K·(PID on the true state + τref) + K·ω, ±bus_voltage)
///     i relaxes to (v − K·ω)/R with the time constant L/R,  and  τ = clip(K·i, ±torque_limit)
template <class T>
class MujocoDcmotor {
 public:
  struct State {
    T voltage;
    T current;  ///< At the end of the coming period, as MuJoCo takes it.
  };

  MujocoDcmotor(const DcmotorParameters& dc, const ServoParts& /*parts*/, const Timing& timing)
      : constant_(dc.torqueConstant()),
        resistance_(dc.motor.resistance),
        smoothing_(-std::expm1(-dc.motor.resistance * timing.period / dc.motor.inductance)),
        busVoltage_(dc.drive.busVoltage),
        torqueLimit_(dc.control.torqueLimit) {}

  [[nodiscard]] State start(T /*speed*/) const { return {T(0.0), T(0.0)}; }
  [[nodiscard]] Headroom<T> headroom(const State& /*state*/, Stages /*on*/) const {
    return {T(unlimited), T(0.0), T(0.0)};
  }

  void drive(State& state, Demand<T> demand, T speed, T enable, Stages /*on*/) const {
    const T backEmf = constant_ * speed;
    state.voltage = enable * clip(resistance_ / constant_ * demand.wanted + backEmf, busVoltage_);
    state.current =
        enable * (state.current + smoothing_ * ((state.voltage - backEmf) / resistance_ - state.current));
  }

  [[nodiscard]] T torque(const State& state) const { return clip(constant_ * state.current, torqueLimit_); }
  [[nodiscard]] T torqueAhead(const State& state, Stages /*on*/) const { return torque(state); }
  [[nodiscard]] T temperatureRise(const State& /*state*/) const { return T(0.0); }
  void advance(State& /*state*/, JointState<T> /*rotor*/, Stages /*on*/) const {}

  void report(const State& state, Telemetry<T>& sample) const {
    sample.limit =
        sample.limit + select(magnitude(state.voltage) < busVoltage_, T(0.0), flagOf<T>(Limit::Voltage));
    sample.current = state.current;
    sample.voltage = state.voltage;
  }

  T lead = T(1.0);

 private:
  T constant_;
  T resistance_;
  T smoothing_;
  T busVoltage_;
  T torqueLimit_;
};

}  // namespace twinbench

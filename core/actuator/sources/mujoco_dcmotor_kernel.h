#pragma once

#include "core/actuator/sources/ideal_pd_kernel.h"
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
    typename IdealPd<T>::State law;
    T integral;
    T voltage;
    T current;  ///< At the end of the coming period, as MuJoCo takes it.
  };

  MujocoDcmotor(const DcmotorParameters& dc, double step)
      : law_({dc.control}, step),
        integralPerTick_(commandedQuantity(dc.control.mode) == Quantity::Position
                             ? dc.integral.gain / dc.drive.rate
                             : 0.0),
        constant_(dc.torqueConstant()),
        resistance_(dc.motor.resistance),
        smoothing_(-std::expm1(-dc.motor.resistance / (dc.motor.inductance * dc.drive.rate))),
        busVoltage_(dc.drive.busVoltage),
        torqueLimit_(dc.control.torqueLimit) {}

  [[nodiscard]] State start(JointState<T> joint) const { return {law_.start(joint), T(0.0), T(0.0), T(0.0)}; }

  void control(State& state, const Command<T>& command, JointState<T> joint) const {
    law_.control(state.law, command, joint);
    state.law.demand = state.law.demand + command.enable * state.integral;
    state.integral =
        command.enable * (state.integral + integralPerTick_ * (command.position - joint.position));
    const T backEmf = constant_ * joint.velocity;
    state.voltage = command.enable * clip(resistance_ / constant_ * state.law.demand + backEmf, busVoltage_);
    state.current = command.enable *
                    (state.current + smoothing_ * ((state.voltage - backEmf) / resistance_ - state.current));
  }

  [[nodiscard]] T torque(const State& state) const { return ownTorque(state) + state.law.load; }
  [[nodiscard]] T saturatedDemand(const State& state) const { return law_.saturatedDemand(state.law); }
  void advance(State& /*state*/, T /*velocity*/) const {}

  void report(const State& state, Telemetry<T>& sample) const {
    law_.report(state.law, sample);
    sample.torque = ownTorque(state);
    sample.limit =
        sample.limit + select(magnitude(state.voltage) < busVoltage_, T(0.0), flagOf<T>(Limit::Voltage));
    sample.current = state.current;
    sample.voltage = state.voltage;
  }

 private:
  [[nodiscard]] T ownTorque(const State& state) const {
    return clip(constant_ * state.current, torqueLimit_);
  }

  IdealPd<T> law_;
  T integralPerTick_;
  T constant_;
  T resistance_;
  T smoothing_;
  T busVoltage_;
  T torqueLimit_;
};

}  // namespace twinbench

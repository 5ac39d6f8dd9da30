#pragma once

#include "core/actuator/firmware/current_loop.h"
#include "core/actuator/servo/electrics.h"
#include "core/actuator/servo/servo.h"
#include "core/actuator/sources/pmsm.h"

namespace twinbench {

/// The windings and the current loop of `Pmsm`, with the effects of `Electrics`. The loop keeps the gains and
/// the decoupling of the cold, unsaturated motor, as a firmware does.
template <class T>
class PmsmSource {
 public:
  struct State {
    Dq<T> current;
    Dq<T> voltage;
    Dq<T> integrator;
    T torque;
    typename Electrics<T>::State electrics;
  };

  PmsmSource(const PmsmParameters& twin, double step)
      : electrics(twin.parts(), step),
        windings_(twin.motor, step),
        loop_(twin.motor, twin.drive),
        ratio_(twin.gear.ratio),
        electricalRatio_(twin.motor.polePairs * twin.gear.ratio),
        currentPerTorque_(1 / twin.torqueConstant()),
        ceiling_(twin.torqueConstant() * twin.drive.currentLimit) {}

  [[nodiscard]] State start(T /*speed*/) const { return {.electrics = electrics.start()}; }
  [[nodiscard]] Headroom<T> headroom(const State& state) const {
    return electrics.headroom(state.electrics, ceiling_, Limit::Current);
  }
  [[nodiscard]] T torque(const State& state) const { return state.torque; }
  [[nodiscard]] T temperatureRise(const State& state) const {
    return electrics.temperatureRise(state.electrics);
  }

  void drive(State& state, T demand, T speed, T enable) const {
    auto& currentSensors = state.electrics.currentSensors;
    const Dq<T> sensed{electrics.currentSensor.read(currentSensors[1], state.current.d),
                       electrics.currentSensor.read(currentSensors[0], state.current.q)};
    CurrentLoop<T> loop = loop_;
    loop.voltageLimit = maxVoltage(state);
    const T error = demand * currentPerTorque_ - sensed.q;
    const auto [voltage, limited] = loop.update(state.integrator, {-sensed.d, error},
                                                windings_.speedVoltage(sensed, electricalRatio_ * speed));
    state.electrics.enable = enable;
    state.electrics.saturationSign = enable * limited * signOf(voltage.q);
    state.voltage = ifEnabled(state, voltage);
    state.integrator = ifEnabled(state, state.integrator);
    state.torque = enable * state.torque;
  }

  void advance(State& state, JointState<T> rotor) const {
    const T windingResistance =
        windings_.resistance * electrics.thermal.resistanceAt(state.electrics.temperature.winding);
    const T duty = inAnyLane(isOn(electrics.dutyResistance))
                       ? squareRoot(dot(state.voltage, state.voltage)) / maxVoltage(state)
                       : T(0.0);
    Windings<T> now = windings_.withResistance(windingResistance + electrics.dutyResistance * duty);
    now.fluxLinkage = windings_.fluxLinkage * electrics.fluxFactor(state.electrics, state.current.q);
    const Dq<T> before = state.current;
    state.current = ifEnabled(state, now.advance(before, state.voltage, electricalRatio_ * rotor.velocity));
    const Dq<T> mean{before.d + now.meanWeight.d * (state.current.d - before.d),
                     before.q + now.meanWeight.q * (state.current.q - before.q)};
    electrics.account(state.electrics, T(1.5) * dot(state.voltage, mean),
                      T(1.5) * windingResistance * dot(mean, mean));
    state.torque = ratio_ * now.torque(state.current);
  }

  void report(const State& state, Telemetry<T>& sample) const {
    sample.limit = sample.limit + magnitude(state.electrics.saturationSign) * flagOf<T>(Limit::Voltage);
    sample.currentD = state.current.d;
    sample.currentQ = state.current.q;
    sample.voltageD = state.voltage.d;
    sample.voltageQ = state.voltage.q;
    electrics.report(state.electrics, sample);
  }

  Electrics<T> electrics;

 private:
  static T dot(Dq<T> a, Dq<T> b) { return a.d * b.d + a.q * b.q; }
  static Dq<T> ifEnabled(const State& state, Dq<T> value) {
    return selectEach<T>(isOn(state.electrics.enable), value, Dq<T>{T(0.0), T(0.0)});
  }
  [[nodiscard]] T maxVoltage(const State& state) const {
    return electrics.busVoltage(state.electrics) * T(std::numbers::inv_sqrt3);
  }

  Windings<T> windings_;
  CurrentLoop<T> loop_;
  T ratio_;
  T electricalRatio_;
  T currentPerTorque_;
  T ceiling_;
};

}  // namespace twinbench

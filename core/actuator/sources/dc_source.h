#pragma once

#include "core/actuator/firmware/current_loop.h"
#include "core/actuator/servo/electrics.h"
#include "core/actuator/servo/servo.h"
#include "core/actuator/sources/dc_motor.h"

namespace twinbench {

/// L·di/dt = v − R·i − K·ω, stepped as `Windings` is. The voltage is the duty cycle times the bus voltage, or
/// a PI's with kp = L·ωc, ki = R·ωc and the back-EMF added.
template <class T>
class DcSource {
 public:
  struct State {
    T current;
    T voltage;
    T duty;  ///< A servo's.
    T integrator;
    T speed;
    T flux;  ///< As a fraction of the cold motor's.
    typename Electrics<T>::State electrics;
  };

  DcSource(const DcParameters& dc, double step)
      : DcSource(dc, step, dc.torqueConstant(), dc.torqueConstant() * dc.drive.currentLimit, false) {}
  DcSource(const DcServoParameters& servo, double step)
      : DcSource(servo, step, servo.dutyTorque(), servo.dutyTorque(), true) {}

  [[nodiscard]] State start(T speed) const {
    State state{.speed = speed, .electrics = electrics.start()};
    state.flux = electrics.fluxFactor(state.electrics, T(0.0));
    return state;
  }
  [[nodiscard]] Headroom<T> headroom(const State& state) const {
    Headroom<T> room = electrics.headroom(state.electrics, ceiling_, Limit::Current);
    // Below 1.5, the flag is `Limit::Current`. A servo that sets the duty cycle is limited by voltage
    // instead.
    room.flags = select(isOn(setsDuty_) && room.flags < T(1.5), flagOf<T>(Limit::Voltage), room.flags);
    return room;
  }
  [[nodiscard]] T torque(const State& state) const { return constant_ * state.flux * state.current; }
  [[nodiscard]] T temperatureRise(const State& state) const {
    return electrics.temperatureRise(state.electrics);
  }

  void drive(State& state, T demand, T speed, T enable) const {
    const T bus = electrics.busVoltage(state.electrics);
    state.duty = demand * perTorque_;
    state.voltage = state.duty * bus;
    if (inAnyLane(setsDuty_ < T(0.5))) {
      const T error =
          state.duty - electrics.currentSensor.read(state.electrics.currentSensors[0], state.current);
      const T wanted = proportional_ * error + state.integrator + constant_ * speed;
      state.integrator =
          enable * integrateUnlessClamped(state.integrator, integralPerTick_ * error, wanted, bus);
      state.voltage = select(isOn(setsDuty_), state.voltage, enable * clip(wanted, bus));
      state.electrics.saturationSign =
          select(exceeds(wanted, bus), (enable - enable * setsDuty_) * signOf(wanted), T(0.0));
    }
    state.electrics.enable = enable;
    state.current = enable * select(isOn(inductancePerStep_), state.current, nextCurrent(state));
  }

  void advance(State& state, JointState<T> rotor) const {
    const T before = state.current;
    state.speed = rotor.velocity;
    state.flux = electrics.fluxFactor(state.electrics, before);
    state.voltage =
        select(isOn(setsDuty_), state.duty * electrics.busVoltage(state.electrics), state.voltage);
    state.current = state.electrics.enable * nextCurrent(state);
    const T mean = before + meanWeight_ * (state.current - before);
    electrics.account(state.electrics, state.voltage * mean, windingResistance(state) * mean * mean);
  }

  void report(const State& state, Telemetry<T>& sample) const {
    sample.limit = sample.limit + magnitude(state.electrics.saturationSign) * flagOf<T>(Limit::Voltage);
    sample.current = state.current;
    sample.voltage = state.voltage;
    electrics.report(state.electrics, sample);
  }

  Electrics<T> electrics;

 private:
  /// `unitTorque` is that of one ampere, or of a duty cycle of 1.
  DcSource(const Brushed& dc, double step, double unitTorque, double ceiling, bool setsDuty)
      : electrics(dc.parts(), step),
        constant_(dc.torqueConstant()),
        resistance_(dc.motor.resistance),
        inductancePerStep_(dc.motor.inductance / step),
        meanWeight_(meanWeightFor(dc.motor.resistance * step / dc.motor.inductance)),
        proportional_(dc.motor.inductance * 2 * std::numbers::pi * dc.drive.currentBandwidth),
        integralPerTick_(dc.motor.resistance * 2 * std::numbers::pi * dc.drive.currentBandwidth /
                         dc.drive.rate),
        perTorque_(1 / unitTorque),
        ceiling_(ceiling),
        setsDuty_(flagOf(setsDuty)) {}

  [[nodiscard]] T windingResistance(const State& state) const {
    return resistance_ * electrics.thermal.resistanceAt(state.electrics.temperature.winding);
  }

  [[nodiscard]] T nextCurrent(const State& state) const {
    const T duty =
        inAnyLane(setsDuty_ < T(0.5))
            ? select(isOn(setsDuty_), state.duty, state.voltage / electrics.busVoltage(state.electrics))
            : state.duty;
    const T resistance = windingResistance(state) + electrics.dutyResistance * magnitude(duty);
    return state.current +
           (state.voltage - resistance * state.current - constant_ * state.flux * state.speed) /
               (inductancePerStep_ + meanWeight_ * resistance);
  }

  T constant_;  ///< K, at the output.
  T resistance_;
  T inductancePerStep_;
  T meanWeight_;
  T proportional_;
  T integralPerTick_;
  T perTorque_;
  T ceiling_;
  T setsDuty_;
};

}  // namespace twinbench

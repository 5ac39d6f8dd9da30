#pragma once

#include "core/actuator/parts/thermal.h"
#include "core/actuator/servo/feedback.h"
#include "core/actuator/servo/outer_loop.h"

namespace twinbench {

/// What all electric motors have around their windings: the supply, the current sensors, saturation and heat.
template <class T>
struct Electrics {
  struct State {
    Temperatures<T> temperature;
    T sag;           ///< V
    T power;         ///< Drawn from the bus, over the last step.
    T otherCurrent;  ///< The current that other joints draw from the same supply. The engine sets it.
    T loss;          ///< In the winding.
    T energy;
    T enable;
    T saturationSign;
    /// The current sensors: the q axis's or a DC motor's, then the d axis's.
    std::array<typename SensorModel<T>::State, 2> currentSensors;
  };

  Thermal<T> thermal;
  SensorModel<T> currentSensor;
  T step;
  T voltage;
  T supplyResistance;
  T supplySmoothing;
  T dutyResistance;
  T perSaturation;

  Electrics(const ServoParts& parts, double physicsStep)
      : thermal(parts.heat, physicsStep),
        currentSensor(parts.sensor.currentLatency * parts.drive.rate, parts.sensor.currentOffset,
                      parts.sensor.currentNoise),
        step(physicsStep),
        voltage(parts.drive.busVoltage),
        supplyResistance(parts.supply.resistance),
        supplySmoothing(-std::expm1(-physicsStep / parts.supply.timeConstant)),
        dutyResistance(parts.drive.dutyResistance),
        perSaturation(1 / parts.iron.saturationCurrent) {}

  [[nodiscard]] State start() const {
    State state{};
    state.temperature = {thermal.initial, thermal.initial};
    return state;
  }

  static constexpr double minBusVoltage = 1e-3;  // V. It keeps `busCurrent` finite when the supply collapses.

  [[nodiscard]] T busVoltage(const State& state) const {
    return larger(voltage - state.sag, T(minBusVoltage));
  }
  [[nodiscard]] T busCurrent(const State& state) const { return state.power / busVoltage(state); }
  [[nodiscard]] T temperatureRise(const State& state) const {
    return state.temperature.housing - thermal.reference;
  }

  /// The fraction of the magnets' flux that heat and this current leave. It scales both the torque and the
  /// back-EMF, so that no power is made or lost.
  [[nodiscard]] T fluxFactor(const State& state, T current) const {
    const T hot = thermal.fluxAt(state.temperature.winding);
    const T load = current * perSaturation;
    return inAnyLane(isOn(perSaturation)) ? hot / squareRoot(T(1.0) + load * load) : hot;
  }

  /// `ceiling` is the cold motor's, and `limit` what sets it.
  [[nodiscard]] Headroom<T> headroom(const State& state, T ceiling, Limit limit) const {
    const T derating = thermal.deratingAt(state.temperature.winding);
    return {ceiling * derating, select(derating < T(1.0), flagOf<T>(Limit::Heat), flagOf<T>(limit)),
            state.saturationSign};
  }

  /// Ends a step in which the drive took `power`, of which `loss` heated the winding.
  void account(State& state, T power, T loss) const {
    state.power = power;
    state.loss = loss;
    state.energy = state.energy + step * power;
    if (inAnyLane(isOn(supplyResistance))) {
      state.sag = state.sag +
                  supplySmoothing * (supplyResistance * (busCurrent(state) + state.otherCurrent) - state.sag);
    }
    if (inAnyLane(isOn(thermal.windingConductance))) {
      thermal.advance(state.temperature, loss);
    }
  }

  /// After the output's power is in `sample`.
  void report(const State& state, Telemetry<T>& sample) const {
    const T ratio =
        select(state.power > T(0.0), sample.outputPower / state.power, state.power / sample.outputPower);
    sample.efficiency = select(state.power * sample.outputPower > T(0.0), smaller(ratio, T(1.0)), T(0.0));
    sample.power = state.power;
    sample.energy = state.energy;
    sample.windingLoss = state.loss;
    sample.busVoltage = busVoltage(state);
    sample.windingTemperature = state.temperature.winding;
    sample.housingTemperature = state.temperature.housing;
  }
};

}  // namespace twinbench

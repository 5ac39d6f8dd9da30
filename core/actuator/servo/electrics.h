#pragma once

#include "core/actuator/parts/thermal.h"
#include "core/actuator/servo/outer_loop.h"

namespace twinbench {

/// How a motor's current goes through a long step, so that its torque has the mean delay of the real one.
struct CurrentTiming {
  double lead = 0.0;  ///< The weight of the torque at the step's end, against that at its start.
  double fraction =
      0.0;  ///< Of its error, that an averaged current loop closes in a step; 0 if none is averaged.

  /// `meanWeight` is the windings' θ. The current of an averaged loop is late by h·((1 − fraction)/fraction +
  /// 1 − lead).
  static CurrentTiming of(const SourceModel& source, const Timing& timing, double meanWeight) {
    if (!timing.averagesDrive || !source.hasCurrentLoop) {
      return {meanWeight - timing.holdLag};
    }
    const double lag = source.lag / timing.step + timing.holdLag;
    const double lead = std::max(1 - lag, 0.5);
    return {lead, 1 / (lag + lead)};
  }
};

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
  T metered;

  Electrics(const ServoParts& parts, const Timing& timing)
      : thermal(parts.heat, timing.step),
        currentSensor(timing.averagesDrive ? 0.0 : parts.sensor.currentLatency / timing.period,
                      parts.sensor.currentOffset, parts.sensor.currentNoise),
        step(timing.step),
        voltage(parts.drive.busVoltage),
        supplyResistance(parts.supply.resistance),
        supplySmoothing(-std::expm1(-timing.step / parts.supply.timeConstant)),
        dutyResistance(parts.drive.dutyResistance),
        perSaturation(1 / parts.iron.saturationCurrent),
        metered(flagOf(stagesOf(parts, timing)[Stage::Meter])) {}

  [[nodiscard]] State start() const {
    State state{};
    state.temperature = {thermal.initial, thermal.initial};
    state.enable = T(1.0);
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
  [[nodiscard]] Headroom<T> headroom(const State& state, T ceiling, Limit limit, Stages on) const {
    if (!on[Stage::VaryingMotor]) {
      return {ceiling, flagOf<T>(limit), state.saturationSign};
    }
    const T derating = thermal.deratingAt(state.temperature.winding);
    return {ceiling * derating, select(derating < T(1.0), flagOf<T>(Limit::Heat), flagOf<T>(limit)),
            state.saturationSign};
  }

  /// Ends a step in which the drive took `power`, of which `loss` heated the winding.
  void account(State& state, T power, T loss, Stages on) const {
    state.power = power;
    state.loss = metered * loss;
    state.energy = state.energy + step * power;
    if (on[Stage::Sag]) {
      state.sag = state.sag +
                  supplySmoothing * (supplyResistance * (busCurrent(state) + state.otherCurrent) - state.sag);
    }
    if (on[Stage::Heat]) {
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

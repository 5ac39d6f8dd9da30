#pragma once

#include <array>

#include "core/actuator/parts/noise.h"
#include "core/actuator/parts/sensors.h"
#include "core/actuator/parts/stages.h"

namespace twinbench {

/// A reading of a signal: late, then offset, then noisy. A latency between two samples follows the straight
/// line between them.
template <class T>
struct SensorModel {
  using Samples = std::array<T, maxLatencyPeriods + 1>;  ///< The newest first.

  struct State {
    T generator;
    Samples past;
  };

  T periods;  ///< Of latency.
  T offset;
  T noise;

  SensorModel(double latencyInPeriods, double bias, double deviation)
      : periods(latencyInPeriods), offset(bias), noise(deviation) {}

  /// As if the signal had been changing by `step` in each period, and will be at `next`.
  static Samples leadingTo(T next, T step) {
    Samples samples;
    for (std::size_t age = 0; age < samples.size(); ++age) {
      samples[age] = next - T(static_cast<double>(age + 1)) * step;
    }
    return samples;
  }

  [[nodiscard]] T read(State& state, T value, Stages on) const {
    T delayed(0.0);
    for (std::uint32_t age = on.history + 1; age-- > 0;) {
      state.past[age] = age > 0 ? state.past[age - 1] : value;
      delayed = delayed +
                larger(T(1.0) - magnitude(periods - T(static_cast<double>(age))), T(0.0)) * state.past[age];
    }
    const T reading = delayed + offset;
    return inAnyLane(isOn(noise)) ? reading + noise * drawNoise(state.generator) : reading;
  }
};

}  // namespace twinbench

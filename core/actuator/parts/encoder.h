#pragma once

#include <numbers>

#include "core/actuator/parts/number.h"
#include "core/actuator/parts/sensors.h"

namespace twinbench {

/// Rounds an angle to the nearest multiple of 2π/2^bits.
template <class T>
struct Encoder {
  T resolution;  ///< 0 for an exact encoder.
  T countsPerRadian;

  explicit Encoder(double bits)
      : resolution(encoderResolution(bits)), countsPerRadian(std::exp2(bits) / (2 * std::numbers::pi)) {}

  /// A `step` above zero replaces the bits.
  Encoder(double bits, double step) : Encoder(bits) {
    if (step > 0) {
      resolution = T(step);
      countsPerRadian = T(1 / step);
    }
  }

  [[nodiscard]] T read(T angle) const {
    return select(resolution > T(0.0), roundToEven(angle * countsPerRadian) * resolution, angle);
  }
};

}  // namespace twinbench

#pragma once

#include <cmath>
#include <numbers>

#include "core/actuator/number.h"
#include "core/base/fields.h"

namespace twinbench {

/// One absolute, multi-turn encoder on each side of the gear.
struct Sensors {
  double motorBits = 0.0;
  double outputBits = 0.0;
  double motorNoise = 0.0;
  double outputNoise = 0.0;

  static constexpr auto fields() {
    constexpr Range bits = atLeast(0).upTo(48).whole();
    return std::tuple{
        field(&Sensors::motorBits,
              {"motor_bits", "Motor bits", unit::none, bits,
               "Resolution of the rotor's encoder, which gives the speed. 0 is exact.", 16, FixedInRun}),
        field(&Sensors::outputBits,
              {"output_bits", "Output bits", unit::none, bits,
               "Resolution of the joint's encoder, which gives the position. 0 is exact.", 16, FixedInRun}),
        field(
            &Sensors::motorNoise,
            {"motor_noise", "Motor noise", Unit("rad"), atLeast(0).upTo(1),
             "Standard deviation of white noise on each reading of the rotor's encoder.", 1e-4, FixedInRun}),
        field(
            &Sensors::outputNoise,
            {"output_noise", "Output noise", unit::position, atLeast(0).upTo(1),
             "Standard deviation of white noise on each reading of the joint's encoder.", 1e-4, FixedInRun}),
    };
  }
};

/// Rounds an angle to the nearest multiple of 2π/2^bits.
template <class T>
struct Encoder {
  T resolution;  ///< 0 for an exact encoder.
  T countsPerRadian;

  explicit Encoder(double bits)
      : resolution(bits > 0 ? 2 * std::numbers::pi / std::exp2(bits) : 0.0),
        countsPerRadian(std::exp2(bits) / (2 * std::numbers::pi)) {}

  [[nodiscard]] T read(T angle) const {
    return select(resolution > T(0.0), roundToEven(angle * countsPerRadian) * resolution, angle);
  }
};

}  // namespace twinbench

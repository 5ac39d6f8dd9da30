#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/actuator/number.h"
#include "core/base/fields.h"

namespace twinbench {

enum class TorqueSensor : std::int64_t { Motor, Output };
enum class Switch : std::int64_t { Off, On };

/// One absolute, multi-turn encoder on each side of the gear; and the sensors of current and torque.
struct Sensors {
  double motorBits = 0.0;
  double outputBits = 0.0;
  double motorNoise = 0.0;
  double outputNoise = 0.0;
  double outputStep = 0.0;
  double motorOffset = 0.0;
  double outputOffset = 0.0;
  double latency = 0.0;
  double currentNoise = 0.0;
  double currentOffset = 0.0;
  double currentLatency = 0.0;
  TorqueSensor torque = TorqueSensor::Motor;
  double torqueGain = 1.0;
  double torqueNoise = 0.0;
  Switch meter = Switch::Off;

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
        effect(&Sensors::outputStep, "output_step", "Output step", unit::position, atLeast(0).upTo(1),
               "Resolution of the joint's encoder, in place of its bits.", 1e-5),
        effect(&Sensors::motorOffset, "motor_offset", "Motor offset", Unit("rad"), anyNumber(),
               "Added to each reading of the rotor's encoder.", 0.05),
        effect(&Sensors::outputOffset, "output_offset", "Output offset", unit::position, anyNumber(),
               "Added to each reading of the joint's encoder.", 0.01),
        effect(&Sensors::latency, "latency", "Latency", unit::time, atLeast(0),
               "The age of the encoders' readings: at most 31 firmware periods.", 3e-4),
        effect(&Sensors::currentNoise, "current_noise", "Current noise", unit::current, atLeast(0),
               "Standard deviation of white noise on each reading of a current.", 0.03),
        effect(&Sensors::currentOffset, "current_offset", "Current bias", unit::current, anyNumber(),
               "Added to each reading of a current.", 0.05),
        effect(&Sensors::currentLatency, "current_latency", "Current lag", unit::time, atLeast(0),
               "The age of those readings: at most 31 firmware periods.", 1e-4),
        option(&Sensors::torque, "torque", "Torque from", "motor output",
               "What the `torque` channel reports, and recordings are scored against: the motor's, or a "
               "sensor's at the output."),
        effect(&Sensors::torqueGain, "torque_gain", "Torque gain", unit::none, above(0),
               "The reported torque over the true one.", 1),
        effect(&Sensors::torqueNoise, "torque_noise", "Torque noise", unit::torque, atLeast(0),
               "Standard deviation of white noise on the reported torque.", 0.1),
        option(&Sensors::meter, "meter", "Power meter", "off on",
               "Records power, energy and efficiency, as any other effect also does."),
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

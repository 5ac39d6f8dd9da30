#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/base/fields.h"

namespace twinbench {

enum class TorqueSensor : std::int64_t { Motor, Output };
enum class Switch : std::int64_t { Off, On };

/// 2π/2^bits, in rad; 0 for 0 bits, which stand for an exact encoder.
inline double encoderResolution(double bits) {
  return bits > 0 ? 2 * std::numbers::pi / std::exp2(bits) : 0.0;
}

inline constexpr std::size_t maxLatencyPeriods = 31;  // Firmware periods, for any sensor.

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
              {"motor_bits", "Motor encoder bits", unit::none, bits,
               "Resolution of the rotor's encoder, which gives the speed. 0 is exact.", 16, FixedInRun})
            .alsoCalled("resolution, quantisation"),
        field(&Sensors::outputBits,
              {"output_bits", "Output encoder bits", unit::none, bits,
               "Resolution of the joint's encoder, which gives the position. 0 is exact.", 16, FixedInRun})
            .alsoCalled("resolution, quantisation"),
        field(
            &Sensors::motorNoise,
            {"motor_noise", "Motor encoder noise", Unit("rad"), atLeast(0).upTo(1),
             "Standard deviation of white noise on each reading of the rotor's encoder.", 1e-4, FixedInRun}),
        field(
            &Sensors::outputNoise,
            {"output_noise", "Output encoder noise", unit::position, atLeast(0).upTo(1),
             "Standard deviation of white noise on each reading of the joint's encoder.", 1e-4, FixedInRun}),
        effect(&Sensors::outputStep, "output_step", "Output encoder step", unit::position, atLeast(0).upTo(1),
               "Resolution of the joint's encoder, in place of its bits.", 1e-5)
            .alsoCalled("resolution, quantisation"),
        effect(&Sensors::motorOffset, "motor_offset", "Motor encoder offset", Unit("rad"), anyNumber(),
               "Added to each reading of the rotor's encoder.", 0.05),
        effect(&Sensors::outputOffset, "output_offset", "Output encoder offset", unit::position, anyNumber(),
               "Added to each reading of the joint's encoder.", 0.01)
            .alsoCalled("joint zero, calibration"),
        effect(&Sensors::latency, "latency", "Encoder latency", unit::time, atLeast(0),
               "The age of the encoders' readings: at most 31 firmware periods.", 3e-4)
            .alsoCalled("sensor delay"),
        effect(&Sensors::currentNoise, "current_noise", "Current sensor noise", unit::current, atLeast(0),
               "Standard deviation of white noise on each reading of a current.", 0.03),
        effect(&Sensors::currentOffset, "current_offset", "Current sensor offset", unit::current, anyNumber(),
               "Added to each reading of a current.", 0.05)
            .alsoCalled("current bias"),
        effect(&Sensors::currentLatency, "current_latency", "Current sensor latency", unit::time, atLeast(0),
               "The age of the current's readings: at most 31 firmware periods.", 1e-4),
        option(&Sensors::torque, "torque", "Reported torque", "motor output",
               "What the `torque` channel reports, and recordings are scored against: the motor's, or a "
               "sensor's at the output."),
        effect(&Sensors::torqueGain, "torque_gain", "Torque sensor gain", unit::none, above(0),
               "The reported torque over the true one.", 1),
        effect(&Sensors::torqueNoise, "torque_noise", "Torque sensor noise", unit::torque, atLeast(0),
               "Standard deviation of white noise on the reported torque.", 0.1),
        option(&Sensors::meter, "meter", "Power meter", "off on",
               "Records power, energy and efficiency. They are also recorded whenever any effect is on."),
    };
  }
};

}  // namespace twinbench

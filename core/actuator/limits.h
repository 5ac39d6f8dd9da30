#pragma once

#include "core/actuator/control_mode.h"
#include "core/actuator/number.h"
#include "core/actuator/signals.h"
#include "core/base/fields.h"

namespace twinbench {

/// The firmware's own limits, at the output.
struct Limits {
  double positionMin = -unlimited;
  double positionMax = unlimited;
  double speed = unlimited;
  double acceleration = unlimited;
  double torque = unlimited;
  double slew = unlimited;

  static constexpr auto fields() {
    constexpr Range size = above(0).orUnlimited();
    constexpr Range place = anyNumber().orUnlimited();
    return std::tuple{
        effect(&Limits::positionMin, "position_min", "Lowest", unit::position, place,
               "The position reference is kept above this.", 1, "position impedance"),
        effect(&Limits::positionMax, "position_max", "Highest", unit::position, place,
               "The position reference is kept below this.", 1, "position impedance"),
        effect(&Limits::speed, "speed", "Speed", unit::velocity, size,
               "The fastest that the reference moves, and that the speed loop is asked for.", 5,
               "position velocity impedance"),
        effect(&Limits::acceleration, "acceleration", "Acceleration", unit::acceleration, size,
               "The most that the reference speeds up or brakes.", 50, "position velocity impedance"),
        effect(&Limits::torque, "torque", "Torque", unit::torque, size, "The most torque that is demanded.",
               30),
        effect(&Limits::slew, "slew", "Torque slew", {"N*m/s", "N/s"}, size,
               "The fastest that the demanded torque changes.", 1e3),
    };
  }
};

/// Leads the reference towards the command within the limits of position, speed and acceleration. A position
/// is approached at the highest speed from which whole periods of braking still stop there.
template <class T>
struct Governor {
  T low;
  T high;
  T speed;
  T speedStep;  ///< The acceleration limit times the period.
  T period;
  T leadsPosition;  ///< These two are 1 or 0.
  T leadsVelocity;

  Governor(const Limits& limits, ControlMode mode, double controlPeriod)
      : low(commandedQuantity(mode) == Quantity::Position ? limits.positionMin : -unlimited),
        high(commandedQuantity(mode) == Quantity::Position ? limits.positionMax : unlimited),
        speed(limits.speed),
        speedStep(std::fmin(limits.acceleration * controlPeriod, 1e12)),
        period(controlPeriod),
        leadsPosition(flagOf(commandedQuantity(mode) == Quantity::Position &&
                             std::isfinite(std::fmin(limits.speed, limits.acceleration)))),
        leadsVelocity(flagOf(mode == ControlMode::Velocity && std::isfinite(limits.acceleration))) {}

  /// `led` is the reference so far.
  [[nodiscard]] Command<T> lead(JointState<T>& led, Command<T> command) const {
    const auto isBeyond = command.position < low || command.position > high;
    command.position = smaller(larger(command.position, low), high);
    command.velocity = select(isBeyond, T(0.0), clip(command.velocity, speed));
    if (!inAnyLane(isOn(leadsPosition + leadsVelocity))) {
      return command;
    }
    const T arrivingNow = (command.position - led.position) / period;
    const T braking =
        speedStep * (squareRoot(T(0.25) + T(2.0) * magnitude(arrivingNow) / speedStep) - T(0.5));
    const T wanted = select(isOn(leadsPosition),
                            clip(arrivingNow, smaller(larger(braking, speedStep), speed)), command.velocity);
    led.velocity = led.velocity + clip(wanted - led.velocity, speedStep);
    led.position = led.position + period * led.velocity;
    command.position = select(isOn(leadsPosition), led.position, command.position);
    command.velocity = select(isOn(leadsVelocity), led.velocity, command.velocity);
    return command;
  }
};

}  // namespace twinbench

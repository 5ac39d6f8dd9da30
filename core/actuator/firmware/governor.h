#pragma once

#include "core/actuator/firmware/control_mode.h"
#include "core/actuator/firmware/limits.h"
#include "core/actuator/parts/number.h"
#include "core/actuator/parts/signals.h"

namespace twinbench {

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

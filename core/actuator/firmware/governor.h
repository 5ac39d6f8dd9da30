#pragma once

#include "core/actuator/firmware/control_mode.h"
#include "core/actuator/firmware/limits.h"
#include "core/actuator/parts/number.h"
#include "core/actuator/parts/signals.h"

namespace twinbench {

/// A reference governor: it moves the reference towards the command within the limits of position, speed and
/// acceleration. A position at distance d is approached at the highest speed from which whole periods T of
/// braking at a still stop there:  v = a·T·(√(1/4 + 2·d/(a·T²)) − 1/2).
template <class T>
struct Governor {
  T low;
  T high;
  T speed;
  T speedStep;  ///< The acceleration limit times the period.
  T period;
  T shapesPosition;  ///< 1 or 0.
  T shapesVelocity;  ///< 1 or 0.

  static constexpr double maxSpeedStep = 1e12;  // Stands for no limit, since infinity would give NaN.

  Governor(const Limits& limits, ControlMode mode, double controlPeriod)
      : low(commandedQuantity(mode) == Quantity::Position ? limits.positionMin : -unlimited),
        high(commandedQuantity(mode) == Quantity::Position ? limits.positionMax : unlimited),
        speed(limits.speed),
        speedStep(std::fmin(limits.acceleration * controlPeriod, maxSpeedStep)),
        period(controlPeriod),
        shapesPosition(flagOf(commandedQuantity(mode) == Quantity::Position &&
                              std::isfinite(std::fmin(limits.speed, limits.acceleration)))),
        shapesVelocity(flagOf(mode == ControlMode::Velocity && std::isfinite(limits.acceleration))) {}

  /// `shaped` is the reference so far.
  [[nodiscard]] Command<T> shape(JointState<T>& shaped, Command<T> command) const {
    const auto isBeyond = command.position < low || command.position > high;
    command.position = smaller(larger(command.position, low), high);
    command.velocity = select(isBeyond, T(0.0), clip(command.velocity, speed));
    if (!inAnyLane(isOn(shapesPosition + shapesVelocity))) {
      return command;
    }
    const T deadbeatSpeed = (command.position - shaped.position) / period;
    const T brakingSpeed =
        speedStep * (squareRoot(T(0.25) + T(2.0) * magnitude(deadbeatSpeed) / speedStep) - T(0.5));
    const T wanted =
        select(isOn(shapesPosition), clip(deadbeatSpeed, smaller(larger(brakingSpeed, speedStep), speed)),
               command.velocity);
    shaped.velocity = shaped.velocity + clip(wanted - shaped.velocity, speedStep);
    shaped.position = shaped.position + period * shaped.velocity;
    command.position = select(isOn(shapesPosition), shaped.position, command.position);
    command.velocity = select(isOn(shapesVelocity), shaped.velocity, command.velocity);
    return command;
  }
};

}  // namespace twinbench

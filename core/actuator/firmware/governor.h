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
  T repeats;         ///< Its periods in one of an averaged loop.
  T shapesPosition;  ///< 1 or 0.
  T shapesVelocity;  ///< 1 or 0.

  static constexpr int maxRepeats = 20;
  static constexpr double maxSpeedStep = 1e12;  // Stands for no limit, since infinity would give NaN.

  Governor(const Limits& limits, ControlMode mode, double controlPeriod, double periods = 1)
      : low(commandedQuantity(mode) == Quantity::Position ? limits.positionMin : -unlimited),
        high(commandedQuantity(mode) == Quantity::Position ? limits.positionMax : unlimited),
        speed(limits.speed),
        speedStep(std::fmin(limits.acceleration * controlPeriod, maxSpeedStep)),
        period(controlPeriod),
        repeats(periods),
        shapesPosition(flagOf(commandedQuantity(mode) == Quantity::Position &&
                              std::isfinite(std::fmin(limits.speed, limits.acceleration)))),
        shapesVelocity(flagOf(mode == ControlMode::Velocity && std::isfinite(limits.acceleration))) {}

  /// `shaped` is the reference so far. An averaged loop gets its mean over the `repeats`.
  [[nodiscard]] Command<T> shape(JointState<T>& shaped, Command<T> command) const {
    const auto isBeyond = command.position < low || command.position > high;
    command.position = smaller(larger(command.position, low), high);
    command.velocity = select(isBeyond, T(0.0), clip(command.velocity, speed));
    if (!inAnyLane(isOn(shapesPosition + shapesVelocity))) {
      return command;
    }
    follow(shaped, command);
    JointState<T> mean = shaped;
    for (int done = 1; done < maxRepeats && inAnyLane(repeats > T(1.0 * done)); ++done) {
      const auto goesOn = repeats > T(1.0 * done);
      JointState<T> next = shaped;
      follow(next, command);
      shaped = {select(goesOn, next.position, shaped.position),
                select(goesOn, next.velocity, shaped.velocity)};
      const T weight(1.0 / (done + 1));
      mean = {select(goesOn, mean.position + weight * (next.position - mean.position), mean.position),
              select(goesOn, mean.velocity + weight * (next.velocity - mean.velocity), mean.velocity)};
    }
    command.position = select(isOn(shapesPosition), mean.position, command.position);
    command.velocity = select(isOn(shapesVelocity), mean.velocity, command.velocity);
    return command;
  }

  /// One period.
  void follow(JointState<T>& shaped, const Command<T>& command) const {
    const T deadbeatSpeed = (command.position - shaped.position) / period;
    const T brakingSpeed =
        speedStep * (squareRoot(T(0.25) + T(2.0) * magnitude(deadbeatSpeed) / speedStep) - T(0.5));
    const T wanted =
        select(isOn(shapesPosition), clip(deadbeatSpeed, smaller(larger(brakingSpeed, speedStep), speed)),
               command.velocity);
    shaped.velocity = shaped.velocity + clip(wanted - shaped.velocity, speedStep);
    shaped.position = shaped.position + period * shaped.velocity;
  }
};

}  // namespace twinbench

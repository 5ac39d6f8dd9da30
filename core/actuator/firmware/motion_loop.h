#pragma once

#include <cmath>
#include <numbers>

#include "core/actuator/firmware/control.h"
#include "core/actuator/parts/number.h"
#include "core/actuator/parts/signals.h"

namespace twinbench {

/// Turns a command and the sensed state into a torque demand. One law serves the four modes, each of which
/// zeroes the gains that it does not use, so that SIMD lanes can be in different modes:
///
///     e = positionKp·(θref − θ) + feedforward·ωref − ω
///     τ = velocityKp·e + S + stiffness·(θref − θ) + damping·(ωref − ω) + torqueFeedforward·τref
///
/// where S is the integral of velocity_ki·e.
template <class T>
struct MotionLoop {
  T positionKp{};
  T feedforward{};
  T velocityKp{};
  T integralPerTick{};  ///< velocity_ki·T
  T stiffness{};
  T damping{};
  T torqueFeedforward{};

  MotionLoop(const Control& control, double period) {
    switch (control.mode) {
      case ControlMode::Position:
      case ControlMode::Velocity: {
        const bool position = control.mode == ControlMode::Position;
        positionKp = T(position ? control.positionKp : 0.0);
        feedforward = T(position ? control.velocityFeedforward : 1.0);
        velocityKp = T(control.velocityKp);
        integralPerTick = T(control.velocityKi * period);
        break;
      }
      case ControlMode::Impedance:
        stiffness = T(control.stiffness);
        damping = T(control.damping);
        torqueFeedforward = T(1.0);
        break;
      case ControlMode::Torque:
        torqueFeedforward = T(1.0);
        break;
    }
  }

  [[nodiscard]] T speedError(const Command<T>& command, JointState<T> sensed) const {
    return positionKp * (command.position - sensed.position) + feedforward * command.velocity -
           sensed.velocity;
  }

  [[nodiscard]] T demand(const Command<T>& command, JointState<T> sensed, T integrator) const {
    return velocityKp * speedError(command, sensed) + integrator +
           stiffness * (command.position - sensed.position) + damping * (command.velocity - sensed.velocity) +
           torqueFeedforward * command.torque;
  }
};

/// The joint's speed from the motor encoder: its first difference over N·T, low-passed with
/// α = 1 − exp(−2π·corner·T).
template <class T>
struct SpeedEstimator {
  T speedPerRadian;
  T smoothing;  ///< α

  SpeedEstimator(double corner, double ratio, double period)
      : speedPerRadian(1 / (ratio * period)),
        smoothing(-std::expm1(-2 * std::numbers::pi * corner * period)) {}

  [[nodiscard]] T update(T estimate, T rotorTravel) const {
    return estimate + smoothing * (rotorTravel * speedPerRadian - estimate);
  }
};

}  // namespace twinbench

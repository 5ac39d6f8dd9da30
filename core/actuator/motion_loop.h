#pragma once

#include <cmath>
#include <numbers>

#include "core/actuator/control_mode.h"
#include "core/actuator/signals.h"
#include "core/base/fields.h"

namespace twinbench {

/// The firmware's outer loops, on the output side of the gear.
struct Control {
  ControlMode mode = ControlMode::Position;
  double positionKp = 0.0;
  double velocityKp = 0.0;
  double velocityKi = 0.0;
  double velocityFeedforward = 0.0;
  double stiffness = 0.0;
  double damping = 0.0;
  double velocityFilter = unlimited;

  static constexpr auto fields() {
    return std::tuple{
        field(&Control::mode, controlModeField),
        field(&Control::positionKp, {"position_kp",
                                     "Position Kp",
                                     unit::perSecond,
                                     atLeast(0),
                                     "Speed demanded per unit of position error.",
                                     10,
                                     {},
                                     "position"}),
        field(&Control::velocityKp, {"velocity_kp",
                                     "Velocity Kp",
                                     unit::damping,
                                     atLeast(0),
                                     "Torque per unit of speed error.",
                                     3,
                                     {},
                                     "position velocity"}),
        field(&Control::velocityKi, {"velocity_ki",
                                     "Velocity Ki",
                                     unit::stiffness,
                                     atLeast(0),
                                     "Torque per unit of integrated speed error.",
                                     30,
                                     {},
                                     "position velocity"}),
        field(&Control::velocityFeedforward,
              {"velocity_feedforward",
               "Feed-forward",
               unit::none,
               atLeast(0).upTo(2),
               "Share of the velocity reference that is added to the speed demand.",
               1,
               {},
               "position"}),
        field(&Control::stiffness, {"stiffness",
                                    "Stiffness",
                                    unit::stiffness,
                                    atLeast(0),
                                    "Torque per unit of position error.",
                                    30,
                                    {},
                                    "impedance"}),
        field(&Control::damping, {"damping",
                                  "Damping",
                                  unit::damping,
                                  atLeast(0),
                                  "Torque per unit of speed error.",
                                  3,
                                  {},
                                  "impedance"}),
        field(&Control::velocityFilter,
              {"velocity_filter", "Speed filter", unit::frequency, above(0).orUnlimited(),
               "Corner of the speed estimate's low-pass.", 1e3}),
    };
  }
};

/// Turns a command and the sensed state into a torque demand. One law serves the four modes, each of which
/// zeroes the gains that it does not use, so that SIMD lanes can be in different modes:
///
///     e = positionKp·(θref − θ) + feedforward·ωref − ω
///     τ = velocityKp·e + S + stiffness·(θref − θ) + damping·(ωref − ω) + torqueShare·τref
template <class T>
struct MotionLoop {
  T positionKp{};
  T feedforward{};
  T velocityKp{};
  T integralPerTick{};  ///< velocity_ki·T
  T stiffness{};
  T damping{};
  T torqueShare{};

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
        torqueShare = T(1.0);
        break;
      case ControlMode::Torque:
        torqueShare = T(1.0);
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
           torqueShare * command.torque;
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

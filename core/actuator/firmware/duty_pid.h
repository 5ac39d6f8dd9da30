#pragma once

#include <algorithm>

#include "core/actuator/firmware/pd.h"

namespace twinbench {

/// A hobby or smart servo's PID, which sets the duty cycle with no current loop. In velocity mode the same
/// gains act as a PI.
struct DutyPid {
  ControlMode mode = ControlMode::Position;
  double velocityFilter = unlimited;
  double kp = 0.0;
  double ki = 0.0;
  double kd = 0.0;

  static constexpr auto fields() {
    constexpr std::string_view moving = "position velocity impedance";
    return std::tuple{
        field(&DutyPid::mode, controlModeField),
        field(&DutyPid::velocityFilter, velocityFilterField),
        field(&DutyPid::kp, {"duty_kp",
                             "Duty Kp",
                             {"1/rad", "1/m"},
                             atLeast(0),
                             "Duty cycle per unit of position error, or of integrated speed error.",
                             1,
                             0,
                             moving})
            .alsoCalled("p gain, proportional gain"),
        field(&DutyPid::ki, {"duty_ki",
                             "Duty Ki",
                             {"1/(rad*s)", "1/(m*s)"},
                             atLeast(0),
                             "Duty cycle per unit of integrated position error.",
                             1,
                             0,
                             "position impedance"})
            .alsoCalled("i gain, integral gain"),
        field(&DutyPid::kd, {"duty_kd",
                             "Duty Kd",
                             {"s/rad", "s/m"},
                             atLeast(0),
                             "Duty cycle per unit of speed error.",
                             0.03,
                             0,
                             moving})
            .alsoCalled("d gain, derivative gain"),
    };
  }

  [[nodiscard]] FirmwareModel model(const Firmware& options, const SourceModel& source) const {
    const double scale = source.dutyTorque;
    const ControlLaw<double> speedLoop{.feedforward = 1.0,
                                       .velocityKp = kd * scale,
                                       .velocityKi = kp * scale,
                                       .torqueFeedforward = options.torqueFeedforward};
    return {.mode = mode,
            .law = mode == ControlMode::Velocity ? speedLoop
                                                 : pdModel(mode, kp * scale, kd * scale, ki * scale).law,
            .velocityFilter = velocityFilter,
            .feedbackGains = "control.duty_kp and control.duty_kd",
            .integralGain = "control.duty_ki"};
  }

  /// The back-EMF gives some of the damping already. A speed loop's zero cancels the motor's pole.
  [[nodiscard]] GainDesign design(const SourceModel& source, double inertia, double corner) const {
    if (mode == ControlMode::Torque) {
      return {};
    }
    const GainDesign pd = pdDesign(mode, inertia, corner);
    const bool followsSpeed = mode == ControlMode::Velocity;
    const double stiffness =
        followsSpeed ? source.damping * pd.damping / inertia : pd.values.at("control.stiffness");
    const double damping = followsSpeed ? pd.damping : std::max(pd.damping - source.damping, 0.0);
    return {{{"control.duty_kp", stiffness / source.dutyTorque},
             {"control.duty_kd", damping / source.dutyTorque}},
            damping};
  }
};

}  // namespace twinbench

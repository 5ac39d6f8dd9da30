#pragma once

#include "core/actuator/firmware/pd.h"

namespace twinbench {

/// The usual firmware, on the output side of the gear: a P position loop around a PI speed loop, the speed
/// loop alone, or a PID as an impedance.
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
                                     "position"})
            .alsoCalled("p gain, proportional gain"),
        field(&Control::velocityKp, {"velocity_kp",
                                     "Velocity Kp",
                                     unit::damping,
                                     atLeast(0),
                                     "Torque per unit of speed error.",
                                     3,
                                     {},
                                     "position velocity"})
            .alsoCalled("speed gain"),
        field(&Control::velocityKi, {"velocity_ki",
                                     "Velocity Ki",
                                     unit::stiffness,
                                     atLeast(0),
                                     "Torque per unit of integrated speed error.",
                                     30,
                                     {},
                                     "position velocity"})
            .alsoCalled("i gain, integral gain"),
        field(&Control::velocityFeedforward,
              {"velocity_feedforward",
               "Velocity feed-forward",
               unit::none,
               atLeast(0).upTo(2),
               "Fraction of the velocity reference that is added to the speed demand.",
               1,
               {},
               "position"}),
        field(&Control::stiffness, stiffnessField("impedance")),
        field(&Control::damping, dampingField("impedance")),
        field(&Control::velocityFilter, velocityFilterField),
    };
  }

  [[nodiscard]] FirmwareModel model(const Firmware& options, const SourceModel& /*source*/) const {
    FirmwareModel result = pdModel(mode, stiffness, damping, options.integral);
    if (isCascade(mode)) {
      const bool position = mode == ControlMode::Position;
      result = {.mode = mode,
                .law = {.positionKp = position ? positionKp : 0.0,
                        .feedforward = position ? velocityFeedforward : 1.0,
                        .velocityKp = velocityKp,
                        .velocityKi = velocityKi,
                        .torqueFeedforward = options.torqueFeedforward},
                .feedbackGains = "control.velocity_kp and control.velocity_ki"};
    }
    result.velocityFilter = velocityFilter;
    return result;
  }

  /// Pole placement, with s in units of one frequency w. A cutoff is where the closed loop's gain falls to
  /// 1/√2.
  [[nodiscard]] GainDesign design(const SourceModel& /*source*/, double inertia, double corner) const {
    constexpr double positionCutoff = 1.3795;  // (5s + 5)/(s³ + 5s² + 10s + 5)
    constexpr double velocityCutoff = 1.2412;  // (s + ¼)/(s + ½)²
    if (mode == ControlMode::Position) {
      const double w = corner / positionCutoff;
      const double gain = 5 * inertia * w;
      return {{{"control.position_kp", w}, {"control.velocity_kp", gain}, {"control.velocity_ki", gain * w}},
              gain};
    }
    if (mode == ControlMode::Velocity) {
      const double w = corner / velocityCutoff;
      return {{{"control.velocity_kp", inertia * w}, {"control.velocity_ki", inertia * w * w / 4}},
              inertia * w};
    }
    return pdDesign(mode, inertia, corner);
  }
};

}  // namespace twinbench

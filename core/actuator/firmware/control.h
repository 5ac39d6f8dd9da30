#pragma once

#include "core/actuator/firmware/control_mode.h"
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
        field(&Control::stiffness, {"stiffness",
                                    "Stiffness gain",
                                    unit::stiffness,
                                    atLeast(0),
                                    "Torque per unit of position error.",
                                    30,
                                    {},
                                    "impedance"})
            .alsoCalled("kp, p gain, proportional gain"),
        field(&Control::damping, {"damping",
                                  "Damping gain",
                                  unit::damping,
                                  atLeast(0),
                                  "Torque per unit of speed error.",
                                  3,
                                  {},
                                  "impedance"})
            .alsoCalled("kd, d gain, derivative gain"),
        field(&Control::velocityFilter,
              {"velocity_filter", "Velocity filter", unit::frequency, above(0).orUnlimited(),
               "The cut-off frequency of the speed estimate's low-pass filter.", 1e3})
            .alsoCalled("low-pass, cut-off"),
    };
  }
};

}  // namespace twinbench

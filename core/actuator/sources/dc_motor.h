#pragma once

#include "core/actuator/servo/servo_parts.h"

namespace twinbench {

/// A brushed motor, at its terminals and on the rotor's side of the gear.
struct DcMotor {
  double resistance = 0.0;
  double inductance = 0.0;
  double torqueConstant = 0.0;
  double inertia = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&DcMotor::resistance, {"resistance", "Winding resistance", unit::resistance, above(0),
                                     "The resistance between the motor's terminals.", 2, Required})
            .alsoCalled("terminal resistance"),
        field(&DcMotor::inductance,
              {"inductance", "Winding inductance", unit::inductance, atLeast(0),
               "The inductance between the motor's terminals. With 0 the current follows at once.", 1e-3,
               FixedInRun})
            .alsoCalled("terminal inductance"),
        field(&DcMotor::torqueConstant, {"torque_constant", "Torque constant", Unit("N*m/A"), above(0),
                                         "Torque per ampere, and back-EMF in V per rad/s.", 0.03, Required})
            .alsoCalled("back-emf constant, kt, ke, kv"),
        field(&DcMotor::inertia, rotorInertiaField),
    };
  }
};

/// A servo's PID, which sets the duty cycle with no current loop.
struct DutyGains {
  double kp = 0.0;
  double ki = 0.0;
  double kd = 0.0;

  static constexpr auto fields() {
    constexpr std::string_view moving = "position velocity impedance";
    return std::tuple{
        field(&DutyGains::kp, {"duty_kp",
                               "Duty Kp",
                               {"1/rad", "1/m"},
                               atLeast(0),
                               "Duty cycle per unit of position error, or of integrated speed error.",
                               1,
                               0,
                               moving})
            .alsoCalled("p gain, proportional gain"),
        field(&DutyGains::ki, {"duty_ki",
                               "Duty Ki",
                               {"1/(rad*s)", "1/(m*s)"},
                               atLeast(0),
                               "Duty cycle per unit of integrated position error.",
                               1,
                               0,
                               "position impedance"})
            .alsoCalled("i gain, integral gain"),
        field(&DutyGains::kd, {"duty_kd",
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
};

template <class T>
class DcSource;

/// What the two kinds with a brushed motor have in common.
struct Brushed : ServoParts {
  static constexpr bool hasMotor = true;
  template <class T>
  using Kernel = Servo<DcSource, T>;

  DcMotor motor;

  /// The groups of the motor and of all that follows it.
  static constexpr auto plantGroups(std::string_view omittedSensors) {
    using P = Brushed;
    return std::tuple{group(&P::motor, "motor"),       group(&P::iron, "motor"),
                      group(&P::gear, "gear"),         group(&P::mount, "mount"),
                      group(&P::friction, "friction"), group(&P::supply, "supply"),
                      group(&P::heat, "heat"),         group(&P::sensor, "sensor", omittedSensors)};
  }

  [[nodiscard]] double torqueConstant() const { return motor.torqueConstant * gear.ratio; }

  [[nodiscard]] ServoParts parts() const {
    ServoParts all = static_cast<const ServoParts&>(*this);
    all.rotorInertia = motor.inertia;
    return all;
  }
};

/// A brushed motor under a current loop and the cascade.
struct DcParameters : Brushed {
  static constexpr std::string_view kind = "dc";

  static constexpr auto groups() {
    using P = DcParameters;
    return std::tuple_cat(
        std::tuple{group(&P::control, "control"), group(&P::bus, "control"), group(&P::limit, "limit"),
                   group(&P::firmware, "firmware"), group(&P::drive, "drive")},
        plantGroups("meter"));
  }
};

/// A hobby or smart servo. Its PID runs as an impedance law, in which a duty cycle of 1 is `dutyTorque`.
struct DcServoParameters : Brushed {
  static constexpr std::string_view kind = "dc-servo";

  DutyGains duty;

  static constexpr auto groups() {
    using P = DcServoParameters;
    return std::tuple_cat(std::tuple{group(&P::control, "control", cascadeGains), group(&P::duty, "control"),
                                     group(&P::bus, "control"), group(&P::limit, "limit"),
                                     group(&P::firmware, "firmware", "integral"),
                                     group(&P::drive, "drive", "current_limit current_bandwidth")},
                          plantGroups("meter current_noise current_offset current_latency"));
  }

  /// What the cold motor would give at standstill, with no resistance in its drive.
  [[nodiscard]] double dutyTorque() const { return torqueConstant() * drive.busVoltage / motor.resistance; }

  [[nodiscard]] ServoParts parts() const {
    ServoParts all = Brushed::parts();
    all.control.mode = control.mode == ControlMode::Position ? ControlMode::Impedance : control.mode;
    all.control.stiffness = all.control.velocityKi = duty.kp * dutyTorque();
    all.control.damping = all.control.velocityKp = duty.kd * dutyTorque();
    all.firmware.integral = duty.ki * dutyTorque();
    return all;
  }

 private:
  static constexpr std::string_view cascadeGains =
      "position_kp velocity_kp velocity_ki velocity_feedforward stiffness damping";
};

}  // namespace twinbench

#pragma once

#include "core/actuator/sources/dc_motor.h"
#include "core/actuator/sources/ideal_pd.h"

namespace twinbench {

struct DcmotorIntegral {
  double gain = 0.0;

  static constexpr auto fields() {
    return std::tuple{field(&DcmotorIntegral::gain, {"integral",
                                                     "Integral gain",
                                                     {"N*m/(rad*s)", "N/(m*s)"},
                                                     atLeast(0),
                                                     "Torque per unit of integrated position error.",
                                                     100,
                                                     0,
                                                     "position impedance"})};
  }
};

template <class T>
class MujocoDcmotor;

/// MuJoCo's `dcmotor` actuator, with the joint's armature, frictionloss and damping.
struct DcmotorParameters {
  static constexpr std::string_view kind = "mujoco-dcmotor";
  template <class T>
  using Kernel = Servo<MujocoDcmotor, T>;

  PdControl control;
  DcmotorIntegral integral;
  CommandBus bus;
  Drive drive;
  DcMotor motor;
  Gear gear;
  Friction friction;

  static constexpr auto groups() {
    using P = DcmotorParameters;
    return std::tuple{
        group(&P::control, "control"),
        group(&P::integral, "control"),
        group(&P::bus, "control"),
        group(&P::drive, "drive", "current_limit current_bandwidth continuous_current duty_resistance"),
        group(&P::motor, "motor"),
        group(&P::gear, "gear", allEffects),
        group(&P::friction, "friction", allEffects)};
  }

  [[nodiscard]] double torqueConstant() const { return motor.torqueConstant * gear.ratio; }

  [[nodiscard]] ServoParts parts() const {
    const SourceModel source{
        .motor = EquivalentMotor{torqueConstant(), motor.resistance, motor.inductance, drive.busVoltage},
        .lag = motor.inductance / motor.resistance};
    return {{.bus = bus,
             .limit = {.torque = control.torqueLimit},
             .firmware = {.antiWindup = AntiWindup::None, .integral = integral.gain},
             .drive = drive,
             .gear = gear,
             .friction = friction},
            control,
            source,
            motor.inertia};
  }
};

}  // namespace twinbench

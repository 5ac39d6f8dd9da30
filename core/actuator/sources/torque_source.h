#pragma once

#include "core/actuator/firmware/control.h"
#include "core/actuator/servo/servo_parts.h"

namespace twinbench {

struct Rotor {
  double inertia = 0.0;

  static constexpr auto fields() {
    FieldInfo optional = rotorInertiaField;
    optional.traits = FixedInRun;
    return std::tuple{field(&Rotor::inertia, optional)};
  }
};

template <class T>
struct TorqueSource;

/// The real cascade, sensors and drivetrain around a motor that gives whatever it is asked for: for a drive
/// whose current loop is fast, or unknown.
struct TorqueSourceParameters : CommonParts {
  static constexpr std::string_view kind = "torque-source";
  template <class T>
  using Kernel = Servo<TorqueSource, T>;

  Control control;
  Rotor motor;

  static constexpr auto groups() {
    using P = TorqueSourceParameters;
    return std::tuple{group(&P::control, "control"),
                      group(&P::bus, "control"),
                      group(&P::limit, "limit"),
                      group(&P::firmware, "firmware"),
                      group(&P::drive, "drive", Drive::electrical),
                      group(&P::motor, "motor"),
                      group(&P::iron, "motor", "saturation_current"),
                      group(&P::gear, "gear"),
                      group(&P::mount, "mount"),
                      group(&P::friction, "friction", "temperature_coefficient"),
                      group(&P::sensor, "sensor", "meter current_noise current_offset current_latency"),
                      group(&P::learned, "learned")};
  }

  [[nodiscard]] ServoParts parts() const { return {*this, control, {}, motor.inertia}; }
};

}  // namespace twinbench

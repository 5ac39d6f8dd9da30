#pragma once

#include "core/actuator/firmware/pd.h"
#include "core/actuator/servo/servo_parts.h"

namespace twinbench {

struct PdSampling {
  double rate = 1e4;

  static constexpr auto fields() { return std::tuple{field(&PdSampling::rate, driveRateField)}; }
};

/// What simulators add to a joint for the rotor that they do not have.
struct Armature {
  double inertia = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&Armature::inertia,
              {"inertia", "Rotor inertia", unit::load, atLeast(0),
               "The rotor's inertia at the joint, in place of the model's armature.", 0.01, FixedInRun})
            .alsoCalled("armature, reflected inertia")};
  }
};

template <class T>
struct TorqueSource;

/// What simulators usually put on a joint: a torque source with no sensors.
struct IdealPdParameters {
  static constexpr std::string_view kind = "ideal-pd";
  template <class T>
  using Kernel = Servo<TorqueSource, T>;

  PdControl control;
  PdSampling drive;
  CommandBus bus;
  Armature motor;
  Friction friction;

  static constexpr auto groups() {
    using P = IdealPdParameters;
    return std::tuple{group(&P::control, "control"), group(&P::bus, "control"), group(&P::drive, "drive"),
                      group(&P::motor, "motor"), group(&P::friction, "friction", allEffects)};
  }

  [[nodiscard]] ServoParts parts() const {
    return {{.bus = bus,
             .limit = {.torque = control.torqueLimit},
             .drive = {.rate = drive.rate},
             .friction = friction},
            control,
            {},
            motor.inertia};
  }
};

}  // namespace twinbench

#pragma once

#include "core/actuator/servo/servo_parts.h"

namespace twinbench {

struct PdControl {
  ControlMode mode = ControlMode::Position;
  double stiffness = 0.0;
  double damping = 0.0;
  double torqueLimit = unlimited;

  static constexpr auto fields() {
    return std::tuple{
        field(&PdControl::mode, controlModeField),
        field(&PdControl::stiffness, {"stiffness",
                                      "Stiffness gain",
                                      unit::stiffness,
                                      atLeast(0),
                                      "Torque per unit of position error.",
                                      30,
                                      {},
                                      "position impedance"})
            .alsoCalled("kp, p gain, proportional gain"),
        field(&PdControl::damping, {"damping",
                                    "Damping gain",
                                    unit::damping,
                                    atLeast(0),
                                    "Torque per unit of speed error.",
                                    3,
                                    {},
                                    "position velocity impedance"})
            .alsoCalled("kd, d gain, derivative gain"),
        field(&PdControl::torqueLimit, {"torque_limit", "Torque limit", unit::torque, above(0).orUnlimited(),
                                        "The largest torque in either direction.", 30})
            .alsoCalled("effort limit, forcerange"),
    };
  }

  /// As the servo that would do the same.
  [[nodiscard]] ServoParts parts(const CommandBus& bus, double rate) const {
    return {.control = {.mode = mode == ControlMode::Position ? ControlMode::Impedance : mode,
                        .velocityKp = damping,
                        .stiffness = stiffness,
                        .damping = damping},
            .bus = bus,
            .limit = {.torque = torqueLimit},
            .drive = {.rate = rate}};
  }
};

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
class IdealPd;

struct IdealPdParameters {
  static constexpr std::string_view kind = "ideal-pd";
  static constexpr bool hasMotor = false;
  template <class T>
  using Kernel = IdealPd<T>;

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
    ServoParts all = control.parts(bus, drive.rate);
    all.friction = friction;
    all.rotorInertia = motor.inertia;
    return all;
  }
};

}  // namespace twinbench

#pragma once

#include "core/base/fields.h"

namespace twinbench {

/// A gear, a belt or a screw. The rotor adds ratio²·inertia to the joint. `Drivetrain` has the equations.
struct Gear {
  double ratio = 1.0;
  double backlash = 0.0;
  double stiffness = unlimited;
  double damping = 0.0;
  double efficiency = 1.0;
  double backEfficiency = 1.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&Gear::ratio, {"ratio", "Gear ratio", unit::gearRatio, above(0).upTo(1e7),
                             "The rotor's angle per unit of joint position.", 10, FixedInRun})
            .alsoCalled("reduction, transmission ratio"),
        effect(&Gear::backlash, "backlash", "Backlash", unit::position, atLeast(0).upTo(10),
               "Half the width of the gear's gap, at the output.", 2e-3)
            .alsoCalled("play, lost motion"),
        effect(&Gear::stiffness, "stiffness", "Gear stiffness", unit::stiffness, above(0).orUnlimited(),
               "The stiffness of the spring between the geared rotor and the output.", 1e4)
            .alsoCalled("compliance, series elastic, spring"),
        effect(&Gear::damping, "damping", "Gear damping", unit::damping, atLeast(0),
               "The damping between the geared rotor and the output.", 1),
        effect(&Gear::efficiency, "efficiency", "Gear efficiency", unit::none, above(0).upTo(1),
               "The fraction of the torque that comes through while the motor drives.", 0.9),
        effect(&Gear::backEfficiency, "back_efficiency", "Back-drive efficiency", unit::none,
               atLeast(0).upTo(1),
               "The fraction of the torque that comes through while the load drives. With 0 the gear locks "
               "itself.",
               0.8)
            .alsoCalled("self-locking, backdrivability"),
    };
  }
};

/// What the actuator's housing stands on, such as a light table. It gives way about the joint's axis.
struct Mount {
  double stiffness = unlimited;
  double damping = 0.0;
  double inertia = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        effect(&Mount::stiffness, "stiffness", "Mount stiffness", unit::stiffness, above(0).orUnlimited(),
               "The mount's stiffness against the actuator's reaction.", 5e3),
        effect(&Mount::damping, "damping", "Mount damping", unit::damping, atLeast(0), "The mount's damping.",
               3),
        effect(&Mount::inertia, "inertia", "Mount inertia", unit::load, atLeast(0),
               "The inertia of the housing, and of what shakes with it.", 0.3),
    };
  }

  [[nodiscard]] constexpr bool isOn() const { return stiffness < unlimited; }
};

/// Dry and viscous friction at the output shaft:  τ = coulomb·sgn(ω) + viscous·ω.
/// At rest it cancels any load up to `coulomb`, so the joint does not creep. `FrictionLaw` has the rest.
struct Friction {
  double coulomb = 0.0;
  double viscous = 0.0;
  double breakaway = 0.0;
  double stribeckSpeed = 0.05;
  double load = 0.0;
  double breakawayLoad = 0.0;
  double asymmetry = 0.0;
  double viscousAsymmetry = 0.0;
  double offset = 0.0;
  double temperatureCoefficient = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&Friction::coulomb, {"coulomb", "Coulomb friction", unit::torque, atLeast(0),
                                   "Torque lost while sliding, and the largest that is held at rest.", 0.3})
            .alsoCalled("dry friction, frictionloss, kinetic friction"),
        field(&Friction::viscous, {"viscous", "Viscous friction", unit::damping, atLeast(0),
                                   "Torque lost per unit of speed.", 0.03})
            .alsoCalled("damping, joint damping"),
        effect(&Friction::breakaway, "breakaway", "Breakaway torque", unit::torque, atLeast(0),
               "The torque that starts the joint from rest, if that is more than `coulomb`.", 0.5)
            .alsoCalled("stiction, static friction"),
        effect(&Friction::stribeckSpeed, "stribeck_speed", "Stribeck speed", unit::velocity, above(0),
               "The speed at which the breakaway torque's excess over `coulomb` has fallen to 1/e.", 0.05)
            .alsoCalled("stribeck velocity"),
        effect(&Friction::load, "load", "Load-dependent friction", unit::none, atLeast(0).upTo(1),
               "Dry friction per unit of torque out of the gear.", 0.1),
        effect(
            &Friction::breakawayLoad, "breakaway_load", "Load-dependent breakaway", unit::none,
            atLeast(0).upTo(1),
            "Extra dry friction at rest, per unit of torque out of the gear. It fades at the Stribeck speed.",
            0.1),
        effect(&Friction::asymmetry, "asymmetry", "Dry friction asymmetry", unit::none, atLeast(-1).upTo(1),
               "Dry friction is larger by this fraction forwards, and smaller by it backwards.", 0.3),
        effect(&Friction::viscousAsymmetry, "viscous_asymmetry", "Viscous asymmetry", unit::none,
               atLeast(-1).upTo(1),
               "Viscous friction is larger by this fraction forwards, and smaller by it backwards.", 0.3),
        effect(&Friction::offset, "offset", "Torque offset", unit::torque, anyNumber(),
               "A constant torque in the negative direction, such as a cable's pull.", 0.3)
            .alsoCalled("torque bias"),
        effect(&Friction::temperatureCoefficient, "temperature_coefficient",
               "Friction temperature coefficient", Unit("1/K"), atLeast(-0.1).upTo(0.1),
               "Relative change of the friction per kelvin of the housing's temperature.", 0.01),
    };
  }
};

/// What an actuator adds to its joint. The engine applies these, and the kernel does not: inertia belongs in
/// the mass matrix, and sticking depends on every load on the joint.
struct ShaftLoad {
  double inertia = 0.0;  ///< kg·m², or kg on a slide joint.
  Friction friction;
};

}  // namespace twinbench

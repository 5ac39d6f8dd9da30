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
        field(&Gear::ratio, {"ratio", "Ratio", unit::gearRatio, above(0).upTo(1e7),
                             "The rotor's angle per unit of joint position.", 10, FixedInRun}),
        effect(&Gear::backlash, "backlash", "Backlash", unit::position, atLeast(0).upTo(10),
               "Half the width of the gap, at the output.", 2e-3),
        effect(&Gear::stiffness, "stiffness", "Stiffness", unit::stiffness, above(0).orUnlimited(),
               "Of the spring between the geared rotor and the output.", 1e4),
        effect(&Gear::damping, "damping", "Damping", unit::damping, atLeast(0),
               "Of the damper beside that spring.", 1),
        effect(&Gear::efficiency, "efficiency", "Efficiency", unit::none, above(0).upTo(1),
               "The share of the torque that comes through while the motor drives.", 0.9),
        effect(&Gear::backEfficiency, "back_efficiency", "Backdriven", unit::none, atLeast(0).upTo(1),
               "The same while the load drives. With 0 the gear locks itself.", 0.8),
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
        effect(&Mount::stiffness, "stiffness", "Stiffness", unit::stiffness, above(0).orUnlimited(),
               "Of the mount, against the actuator's reaction.", 5e3),
        effect(&Mount::damping, "damping", "Damping", unit::damping, atLeast(0), "Of the mount.", 3),
        effect(&Mount::inertia, "inertia", "Inertia", unit::load, atLeast(0),
               "Of the housing, and of what shakes with it.", 0.3),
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
        field(&Friction::coulomb, {"coulomb", "Coulomb", unit::torque, atLeast(0),
                                   "Torque lost while sliding, and the most that is held at rest.", 0.3}),
        field(&Friction::viscous,
              {"viscous", "Viscous", unit::damping, atLeast(0), "Torque lost per unit of speed.", 0.03}),
        effect(&Friction::breakaway, "breakaway", "Breakaway", unit::torque, atLeast(0),
               "The torque that starts it from rest, if that is more than `coulomb`.", 0.5),
        effect(&Friction::stribeckSpeed, "stribeck_speed", "Stribeck at", unit::velocity, above(0),
               "The speed at which 1/e of breakaway's excess is left.", 0.05),
        effect(&Friction::load, "load", "Load share", unit::none, atLeast(0).upTo(1),
               "Dry friction per unit of torque out of the gear.", 0.1),
        effect(&Friction::breakawayLoad, "breakaway_load", "Load at rest", unit::none, atLeast(0).upTo(1),
               "More of that at rest, which fades as breakaway's excess does.", 0.1),
        effect(&Friction::asymmetry, "asymmetry", "Asymmetry", unit::none, atLeast(-1).upTo(1),
               "Dry friction is larger by this share forwards, and smaller by it backwards.", 0.3),
        effect(&Friction::viscousAsymmetry, "viscous_asymmetry", "Visc. asym.", unit::none,
               atLeast(-1).upTo(1), "The same for viscous friction.", 0.3),
        effect(&Friction::offset, "offset", "Offset", unit::torque, anyNumber(),
               "A constant torque backwards, such as a cable's pull.", 0.3),
        effect(&Friction::temperatureCoefficient, "temperature_coefficient", "Heat drift", Unit("1/K"),
               atLeast(-0.1).upTo(0.1), "Relative change of the friction with the housing's temperature.",
               0.01),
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

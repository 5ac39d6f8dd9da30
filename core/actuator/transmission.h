#pragma once

#include "core/base/fields.h"

namespace twinbench {

/// A rigid gear with no play. The rotor adds ratio²·inertia to the joint.
struct Gear {
  double ratio = 1.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&Gear::ratio, {"ratio", "Ratio", unit::gearRatio, above(0).upTo(1e7),
                             "The rotor's angle per unit of joint position.", 10, FixedInRun}),
    };
  }
};

/// Dry and viscous friction at the output shaft:  τ = coulomb·sgn(ω) + viscous·ω.
/// At rest it cancels any load up to `coulomb`, so the joint does not creep.
struct Friction {
  double coulomb = 0.0;
  double viscous = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&Friction::coulomb, {"coulomb", "Coulomb", unit::torque, atLeast(0),
                                   "Torque lost while sliding, and the most that is held at rest.", 0.3}),
        field(&Friction::viscous,
              {"viscous", "Viscous", unit::damping, atLeast(0), "Torque lost per unit of speed.", 0.03}),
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

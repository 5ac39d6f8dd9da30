#pragma once

#include "core/base/fields.h"

namespace twinbench {

inline constexpr FieldInfo rotorInertiaField{
    .name = "inertia",
    .label = "Rotor inertia",
    .unit = unit::inertia,
    .range = atLeast(0),
    .help =
        "The rotor's inertia, before the gear. The joint's armature is this times the square of the ratio.",
    .typical = 1e-4,
    .traits = Required | FixedInRun,
    .synonyms = "armature, reflected inertia"};

/// A permanent-magnet synchronous motor, on the rotor's side of the gear. Resistance and inductance are
/// phase to neutral; currents and voltages are dq amplitudes (peak, per phase).
struct Motor {
  double resistance = 0.0;
  double inductanceD = 0.0;
  double inductanceQ = 0.0;
  double fluxLinkage = 0.0;
  double polePairs = 0.0;
  double inertia = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        field(&Motor::resistance, {"resistance", "Winding resistance", unit::resistance, above(0),
                                   "Winding resistance, phase to neutral.", 1.0, Required})
            .alsoCalled("phase resistance"),
        field(&Motor::inductanceD, {"inductance_d", "d-axis inductance", unit::inductance, above(0),
                                    "Inductance of the d axis, phase to neutral.", 1e-3, Required})
            .alsoCalled("ld"),
        field(&Motor::inductanceQ, {"inductance_q", "q-axis inductance", unit::inductance, above(0),
                                    "Inductance of the q axis, phase to neutral.", 1e-3, Required})
            .alsoCalled("lq"),
        field(&Motor::fluxLinkage, {"flux_linkage", "Flux linkage", unit::flux, above(0),
                                    "The magnets' flux linkage, peak per phase.", 0.01, Required})
            .alsoCalled("torque constant, back-emf constant, kt, ke, kv"),
        field(&Motor::polePairs, {"pole_pairs", "Pole pairs", unit::none, atLeast(1).upTo(500).whole(),
                                  "Half the number of magnet poles.", 10, Required | FixedInRun}),
        field(&Motor::inertia, rotorInertiaField),
    };
  }
};

}  // namespace twinbench

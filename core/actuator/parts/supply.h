#pragma once

#include "core/base/fields.h"

namespace twinbench {

/// What stands behind `drive.bus_voltage`:  τ·d(sag)/dt = resistance·(the current drawn) − sag.
struct Supply {
  double resistance = 0.0;
  double timeConstant = 1e-3;
  double shared = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        effect(&Supply::resistance, "resistance", "Supply resistance", unit::resistance, atLeast(0),
               "The resistance of the source and its cable. The bus sags by this times the current drawn.",
               0.1)
            .alsoCalled("battery, voltage sag"),
        effect(&Supply::timeConstant, "time_constant", "Supply time constant", unit::time,
               atLeast(1e-4).upTo(100), "The supply's resistance times the bus's capacitance.", 1e-3),
        effect(&Supply::shared, "shared", "Shared supply number", unit::none, atLeast(0).upTo(1000).whole(),
               "Joints with the same number above 0 draw on one supply.", 1),
    };
  }

  bool operator==(const Supply&) const = default;
};

/// What a motor's iron does, on the rotor's side of the gear.
struct Iron {
  double saturationCurrent = unlimited;
  double cogging = 0.0;
  double coggingPeriods = 0.0;

  static constexpr auto fields() {
    return std::tuple{
        effect(&Iron::saturationCurrent, "saturation_current", "Saturation current", unit::current,
               above(0).orUnlimited(), "The current at which the torque per ampere has fallen to 1/√2.", 30),
        effect(&Iron::cogging, "cogging", "Cogging torque", Unit("N*m"), atLeast(0),
               "Amplitude of the cogging torque, at the rotor.", 0.01)
            .alsoCalled("detent torque, torque ripple"),
        effect(
            &Iron::coggingPeriods, "cogging_periods", "Cogging periods", unit::none,
            atLeast(0).upTo(1e5).whole(),
            "Periods of the cogging in one turn of the rotor: the least common multiple of slots and poles.",
            84),
    };
  }
};

}  // namespace twinbench

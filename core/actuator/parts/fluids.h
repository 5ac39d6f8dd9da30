#pragma once

// What fills a cylinder. Pressures are gauge pressures.

#include "core/base/fields.h"

namespace twinbench {

inline constexpr double atmosphere = 101'325;  // Pa

inline constexpr FieldInfo supplyPressureField{"supply_pressure",
                                               "Supply pressure",
                                               unit::pressure,
                                               above(0).upTo(1e9),
                                               "The supply's gauge pressure.",
                                               1e6,
                                               Required | FixedInRun};

struct Oil {
  double supplyPressure = 0.0;
  double ratedFlow = 0.0;
  double ratedDrop = 3.5e6;
  double bulkModulus = 1.4e9;

  static constexpr auto fields() {
    return std::tuple{
        field(&Oil::supplyPressure, supplyPressureField),
        field(&Oil::ratedFlow,
              {"rated_flow", "Rated flow", Unit("m^3/s"), above(0),
               "The flow through the open valve, at the rated pressure drop.", 3e-4, Required}),
        field(&Oil::ratedDrop,
              {"rated_drop", "Rated pressure drop", unit::pressure, above(0),
               "The pressure drop across each of the valve's edges: half of that across the whole valve.",
               3.5e6}),
        field(&Oil::bulkModulus, {"bulk_modulus", "Bulk modulus", unit::pressure, above(0),
                                  "The oil's bulk modulus, with its hoses and any air in it.", 1.4e9}),
    };
  }

  [[nodiscard]] double maxModulus() const { return bulkModulus; }
};

struct Air {
  double supplyPressure = 0.0;
  double conductance = 0.0;
  double criticalRatio = 0.4;
  double polytropicIndex = 1.2;

  /// The absolute pressure at which the conductance's volume is stated, in Pa.
  static constexpr double referencePressure = 1e5;

  static constexpr auto fields() {
    return std::tuple{
        field(&Air::supplyPressure, supplyPressureField),
        field(&Air::conductance, {"conductance", "Sonic conductance", Unit("m^3/(s*Pa)"), above(0),
                                  "The open valve's sonic conductance, C.", 1e-8, Required}),
        field(&Air::criticalRatio,
              {"critical_ratio", "Critical pressure ratio", unit::none, atLeast(0).upTo(0.9),
               "The pressure ratio, b, below which the flow is choked.", 0.4}),
        field(&Air::polytropicIndex,
              {"polytropic_index", "Polytropic index", unit::none, atLeast(1).upTo(1.7),
               "The exponent n of p·Vⁿ = constant: 1 for isothermal air, and 1.4 for adiabatic air.", 1.2}),
    };
  }

  /// At the supply's pressure.
  [[nodiscard]] double maxModulus() const { return polytropicIndex * (supplyPressure + atmosphere); }
};

}  // namespace twinbench

#pragma once

// What fills a cylinder. Pressures are gauge pressures. Each fluid gives the volume that flows into a chamber
// through a fully open port, and the chamber's bulk modulus.

#include "core/actuator/number.h"
#include "core/base/fields.h"

namespace twinbench {

inline constexpr double atmosphere = 101'325;  // Pa

inline constexpr FieldInfo supplyPressureField{
    "supply_pressure",    "Supply", unit::pressure, above(0).upTo(1e9), "The supply's gauge pressure.", 1e6,
    Required | FixedInRun};

/// sgn(x)·√|x|, but linear within about ±`width`, where the flow is laminar and the root's slope would be
/// endless.
template <class T>
T softRoot(T x, double width) {
  return x / squareRoot(squareRoot(x * x + T(width * width)));
}

struct Oil {
  double supplyPressure = 0.0;
  double ratedFlow = 0.0;
  double ratedDrop = 3.5e6;
  double bulkModulus = 1.4e9;

  static constexpr auto fields() {
    return std::tuple{
        field(&Oil::supplyPressure, supplyPressureField),
        field(&Oil::ratedFlow, {"rated_flow", "Rated flow", Unit("m^3/s"), above(0),
                                "Through the open valve, at the rated drop.", 3e-4, Required}),
        field(&Oil::ratedDrop,
              {"rated_drop", "Rated drop", unit::pressure, above(0),
               "Across each of the valve's edges: half of the drop across the whole valve.", 3.5e6}),
        field(&Oil::bulkModulus, {"bulk_modulus", "Bulk modulus", unit::pressure, above(0),
                                  "The oil's, with its hoses and any air in it.", 1.4e9}),
    };
  }

  /// Q = rated_flow·√(Δp/rated_drop).
  template <class T>
  struct Law {
    T flowPerRoot;
    T modulus;

    explicit Law(const Oil& oil)
        : flowPerRoot(oil.ratedFlow / std::sqrt(oil.ratedDrop)), modulus(oil.bulkModulus) {}

    [[nodiscard]] T inflow(T outside, T chamber) const {
      return flowPerRoot * softRoot(outside - chamber, 1e5);
    }
    [[nodiscard]] T modulusAt(T /*chamber*/) const { return modulus; }
  };
};

struct Air {
  double supplyPressure = 0.0;
  double conductance = 0.0;
  double criticalRatio = 0.4;
  double polytropicIndex = 1.2;

  static constexpr double referencePressure = 1e5;  // Pa, absolute: that of the conductance's volume.

  static constexpr auto fields() {
    return std::tuple{
        field(&Air::supplyPressure, supplyPressureField),
        field(&Air::conductance, {"conductance", "Conductance", Unit("m^3/(s*Pa)"), above(0),
                                  "The open valve's sonic conductance, C.", 1e-8, Required}),
        field(&Air::criticalRatio, {"critical_ratio", "Critical ratio", unit::none, atLeast(0).upTo(0.9),
                                    "The pressure ratio, b, below which the flow is choked.", 0.4}),
        field(&Air::polytropicIndex,
              {"polytropic_index", "Index n", unit::none, atLeast(1).upTo(1.7),
               "1 for air that keeps its temperature, and 1.4 for air that keeps its heat.", 1.2}),
    };
  }

  /// In absolute pressures, with r the lower over the higher, the free air that flows is
  /// C·p_high·√(1 − max(0, (r − b)/(1 − b))²). The modulus is n·p.
  template <class T>
  struct Law {
    T conductance;
    T criticalRatio;
    T index;

    explicit Law(const Air& air)
        : conductance(air.conductance * referencePressure),
          criticalRatio(air.criticalRatio),
          index(air.polytropicIndex) {}

    [[nodiscard]] T inflow(T outside, T chamber) const {
      const T high = larger(outside, chamber) + T(atmosphere);
      const T ratio = (smaller(outside, chamber) + T(atmosphere)) / high;
      const T subsonic = larger(ratio - criticalRatio, T(0.0)) / (T(1.0) - criticalRatio);
      return signOf(outside - chamber) * conductance * high * softRoot(T(1.0) - subsonic * subsonic, 0.01) /
             (chamber + T(atmosphere));
    }
    [[nodiscard]] T modulusAt(T chamber) const { return index * (chamber + T(atmosphere)); }
  };
};

}  // namespace twinbench

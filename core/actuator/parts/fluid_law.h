#pragma once

#include "core/actuator/parts/fluids.h"
#include "core/actuator/parts/number.h"

namespace twinbench {

/// sgn(x)·√|x|, but linear within about ±`width`, where the flow is laminar and the root's slope would be
/// infinite.
template <class T>
T softRoot(T x, double width) {
  return x / squareRoot(squareRoot(x * x + T(width * width)));
}

/// The volume that flows into a chamber through a fully open port, in m³/s, and the chamber's bulk modulus.
template <class Fluid, class T>
struct FluidLaw;

/// Q = rated_flow·√(Δp/rated_drop).
template <class T>
struct FluidLaw<Oil, T> {
  static constexpr double laminarPressure = 1e5;  // Pa; assumed. Below this drop the flow is about linear.

  T flowPerRoot;
  T modulus;

  explicit FluidLaw(const Oil& oil)
      : flowPerRoot(oil.ratedFlow / std::sqrt(oil.ratedDrop)), modulus(oil.bulkModulus) {}

  [[nodiscard]] T inflow(T outside, T chamber) const {
    return flowPerRoot * softRoot(outside - chamber, laminarPressure);
  }
  [[nodiscard]] T modulusAt(T /*chamber*/) const { return modulus; }
};

/// In absolute pressures, with r the lower over the higher, the free air that flows is
/// C·p_high·√(1 − max(0, (r − b)/(1 − b))²). The modulus is n·p.
template <class T>
struct FluidLaw<Air, T> {
  static constexpr double laminarWidth = 0.01;  // Assumed. It keeps the flow's slope finite as r nears 1.

  T conductance;
  T criticalRatio;
  T index;

  explicit FluidLaw(const Air& air)
      : conductance(air.conductance * Air::referencePressure),
        criticalRatio(air.criticalRatio),
        index(air.polytropicIndex) {}

  [[nodiscard]] T inflow(T outside, T chamber) const {
    const T high = larger(outside, chamber) + T(atmosphere);
    const T ratio = (smaller(outside, chamber) + T(atmosphere)) / high;
    const T subsonic = larger(ratio - criticalRatio, T(0.0)) / (T(1.0) - criticalRatio);
    return signOf(outside - chamber) * conductance * high *
           softRoot(T(1.0) - subsonic * subsonic, laminarWidth) / (chamber + T(atmosphere));
  }
  [[nodiscard]] T modulusAt(T chamber) const { return index * (chamber + T(atmosphere)); }
};

}  // namespace twinbench

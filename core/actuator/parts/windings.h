#pragma once

#include <cmath>

#include "core/actuator/parts/motor.h"
#include "core/actuator/parts/number.h"

namespace twinbench {

/// θ = 1/(1 − e^−x) − 1/x for a step of x time constants, or its series 1/2 + x/12 where that would cancel.
inline double meanWeightFor(double x) {
  constexpr double seriesBelow = 1e-4;  // The next term, x³/720, is then about 1e-15.
  return x < seriesBelow ? 0.5 + x / 12 : -1 / std::expm1(-x) - 1 / x;
}

template <class T>
struct Dq {
  T d;
  T q;
};

/// The windings in the rotor's frame, with ωe the electrical speed:
///
///     Ld·did/dt = vd − R·id + ωe·Lq·iq
///     Lq·diq/dt = vq − R·iq − ωe·(Ld·id + λ)
///     τ = 1.5·P·(λ + (Ld − Lq)·id)·iq
///
/// A step takes the right-hand sides at the mean current i + θ·Δi, with θ chosen so that the decay through R
/// is exact. That is second order in the coupling, and stable for any step, speed and time constant.
template <class T>
struct Windings {
  T resistance;
  Dq<T> inductance;
  T fluxLinkage;
  T torqueFactor;    ///< 1.5·P
  Dq<T> meanWeight;  ///< θ
  Dq<T> impedance;   ///< L/h + θ·R, in Ω

  Windings(const Motor& motor, double step)
      : resistance(motor.resistance),
        inductance{T(motor.inductanceD), T(motor.inductanceQ)},
        fluxLinkage(motor.fluxLinkage),
        torqueFactor(1.5 * motor.polePairs),
        meanWeight{T(meanWeightFor(motor.resistance * step / motor.inductanceD)),
                   T(meanWeightFor(motor.resistance * step / motor.inductanceQ))},
        impedance{inductance.d / T(step) + meanWeight.d * resistance,
                  inductance.q / T(step) + meanWeight.q * resistance} {}

  /// Behind a gear of this ratio, in N·m.
  [[nodiscard]] T torque(Dq<T> current, T ratio = T(1.0)) const {
    return (fluxLinkage + (inductance.d - inductance.q) * current.d) * (ratio * torqueFactor * current.q);
  }

  /// The voltage that turning induces: back-EMF, and the coupling between the axes.
  [[nodiscard]] Dq<T> speedVoltage(Dq<T> current, T electricalSpeed) const {
    return {-electricalSpeed * inductance.q * current.q,
            electricalSpeed * (inductance.d * current.d + fluxLinkage)};
  }

  /// The currents one step later, with the voltage and the speed held.
  [[nodiscard]] Dq<T> advance(Dq<T> current, Dq<T> voltage, T electricalSpeed) const {
    const Dq<T> induced = speedVoltage(current, electricalSpeed);
    const Dq<T> net{voltage.d - resistance * current.d - induced.d,
                    voltage.q - resistance * current.q - induced.q};
    const T qOnD = electricalSpeed * (inductance.q * meanWeight.q);
    const T dOnQ = electricalSpeed * (inductance.d * meanWeight.d);
    const T inverse = T(1.0) / (impedance.d * impedance.q + qOnD * dOnQ);
    return {current.d + (impedance.q * net.d + qOnD * net.q) * inverse,
            current.q + (impedance.d * net.q - dOnQ * net.d) * inverse};
  }

  /// The voltage under which `advance` changes the currents by `change`.
  [[nodiscard]] Dq<T> voltageFor(Dq<T> current, Dq<T> change, T electricalSpeed) const {
    const Dq<T> induced = speedVoltage(
        {current.d + meanWeight.d * change.d, current.q + meanWeight.q * change.q}, electricalSpeed);
    return {resistance * current.d + impedance.d * change.d + induced.d,
            resistance * current.q + impedance.q * change.q + induced.q};
  }

  /// θ stays, so the steady state is exact, and the decay nearly.
  [[nodiscard]] Windings withResistance(T other) const {
    Windings changed = *this;
    changed.resistance = other;
    changed.impedance = {impedance.d + meanWeight.d * (other - resistance),
                         impedance.q + meanWeight.q * (other - resistance)};
    return changed;
  }
};

}  // namespace twinbench

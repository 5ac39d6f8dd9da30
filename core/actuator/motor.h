#pragma once

#include <cmath>

#include "core/base/fields.h"

namespace twinbench {

inline constexpr FieldInfo rotorInertiaField{
    "inertia", "Rotor inertia",      unit::inertia, atLeast(0), "The rotor's inertia, before the gear.",
    1e-4,      Required | FixedInRun};

/// θ = 1/(1 − e^−x) − 1/x for a step of x time constants; its series where that would cancel.
inline double meanWeightFor(double x) {
  return x < 1e-4 ? 0.5 + x / 12 : -1 / std::expm1(-x) - 1 / x;
}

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
        field(&Motor::resistance, {"resistance", "Resistance", unit::resistance, above(0),
                                   "Winding resistance, phase to neutral.", 1.0, Required}),
        field(&Motor::inductanceD, {"inductance_d", "Inductance d", unit::inductance, above(0),
                                    "Inductance of the d axis, phase to neutral.", 1e-3, Required}),
        field(&Motor::inductanceQ, {"inductance_q", "Inductance q", unit::inductance, above(0),
                                    "Inductance of the q axis, phase to neutral.", 1e-3, Required}),
        field(&Motor::fluxLinkage, {"flux_linkage", "Flux linkage", unit::flux, above(0),
                                    "The magnets' flux linkage, peak per phase.", 0.01, Required}),
        field(&Motor::polePairs, {"pole_pairs", "Pole pairs", unit::none, atLeast(1).upTo(500).whole(),
                                  "Half the number of magnet poles.", 10, Required | FixedInRun}),
        field(&Motor::inertia, rotorInertiaField),
    };
  }
};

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

  /// At the rotor, in N·m.
  [[nodiscard]] T torque(Dq<T> current) const {
    return torqueFactor * (fluxLinkage + (inductance.d - inductance.q) * current.d) * current.q;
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
    const T qOnD = electricalSpeed * inductance.q * meanWeight.q;
    const T dOnQ = electricalSpeed * inductance.d * meanWeight.d;
    const T inverse = T(1.0) / (impedance.d * impedance.q + qOnD * dOnQ);
    return {current.d + (impedance.q * net.d + qOnD * net.q) * inverse,
            current.q + (impedance.d * net.q - dOnQ * net.d) * inverse};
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

#pragma once

#include <numbers>

#include "core/actuator/firmware/drive.h"
#include "core/actuator/parts/number.h"
#include "core/actuator/parts/windings.h"

namespace twinbench {

/// The integrator's next value. It pauses while `output` is beyond ±`limit` and `change` would push further.
template <class T>
T integrateUnlessClamped(T integrator, T change, T output, T limit) {
  return select(exceeds(output, limit) && change * output > T(0.0), integrator, integrator + change);
}

/// Field-oriented control: one PI per axis, with kp = L·ωc and ki = R·ωc, which cancels the winding's pole.
/// The voltage is limited to a circle; the d axis is served first, and the q axis gets what is left.
template <class T>
struct CurrentLoop {
  Dq<T> proportional;
  T integralPerTick;

  CurrentLoop(const Motor& motor, const Drive& drive)
      : proportional{T(motor.inductanceD * corner(drive)), T(motor.inductanceQ * corner(drive))},
        integralPerTick(motor.resistance * corner(drive) / drive.rate) {}

  /// Sets `voltage`. Returns the sign of the q axis's demand if either axis was clamped, and else 0.
  T update(Dq<T>& voltage, Dq<T>& integrator, Dq<T> error, Dq<T> decoupling, T voltageLimit) const {
    const Dq<T> wanted{proportional.d * error.d + integrator.d + decoupling.d,
                       proportional.q * error.q + integrator.q + decoupling.q};
    const Dq<T> change{integralPerTick * error.d, integralPerTick * error.q};
    const auto limited = wanted.d * wanted.d + wanted.q * wanted.q > voltageLimit * voltageLimit;
    if (!inAnyLane(limited)) {
      integrator = {integrator.d + change.d, integrator.q + change.q};
      voltage = {wanted.d, wanted.q};
      return T(0.0);
    }
    const T d = clip(wanted.d, voltageLimit);
    const T left = select(limited, squareRoot(voltageLimit * voltageLimit - d * d), voltageLimit);
    integrator = {integrateUnlessClamped(integrator.d, change.d, wanted.d, voltageLimit),
                  integrateUnlessClamped(integrator.q, change.q, wanted.q, left)};
    voltage = {d, clip(wanted.q, left)};
    return select(limited, select(wanted.q < T(0.0), T(-1.0), T(1.0)), T(0.0));
  }

 private:
  static double corner(const Drive& drive) { return 2 * std::numbers::pi * drive.currentBandwidth; }
};

}  // namespace twinbench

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
  T voltageLimit;

  struct Output {
    Dq<T> voltage;
    T limited;  ///< 1 if either axis was clamped, else 0.
  };

  CurrentLoop(const Motor& motor, const Drive& drive)
      : proportional{T(motor.inductanceD * corner(drive)), T(motor.inductanceQ * corner(drive))},
        integralPerTick(motor.resistance * corner(drive) / drive.rate),
        voltageLimit(drive.busVoltage / std::numbers::sqrt3) {}

  Output update(Dq<T>& integrator, Dq<T> error, Dq<T> decoupling) const {
    const Dq<T> wanted{proportional.d * error.d + integrator.d + decoupling.d,
                       proportional.q * error.q + integrator.q + decoupling.q};
    const T d = clip(wanted.d, voltageLimit);
    const T left = squareRoot(voltageLimit * voltageLimit - d * d);
    integrator = {integrateUnlessClamped(integrator.d, integralPerTick * error.d, wanted.d, voltageLimit),
                  integrateUnlessClamped(integrator.q, integralPerTick * error.q, wanted.q, left)};
    return {{d, clip(wanted.q, left)},
            select(exceeds(wanted.d, voltageLimit) || exceeds(wanted.q, left), T(1.0), T(0.0))};
  }

 private:
  static double corner(const Drive& drive) { return 2 * std::numbers::pi * drive.currentBandwidth; }
};

}  // namespace twinbench

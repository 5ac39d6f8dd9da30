#pragma once

#include <numbers>

#include "core/actuator/control_mode.h"
#include "core/actuator/motor.h"
#include "core/actuator/number.h"

namespace twinbench {

/// The inverter and its current loop.
struct Drive {
  double busVoltage = unlimited;
  double currentLimit = unlimited;
  double currentBandwidth = 500.0;
  double rate = 1e4;
  double continuousCurrent = unlimited;
  double dutyResistance = 0.0;

  /// All but the rate.
  static constexpr std::string_view electrical =
      "bus_voltage current_limit current_bandwidth continuous_current duty_resistance";

  static constexpr auto fields() {
    return std::tuple{
        field(&Drive::busVoltage, {"bus_voltage", "Bus voltage", unit::voltage, above(0).orUnlimited(),
                                   "The DC supply. Three-phase windings get at most this over √3.", 48}),
        field(&Drive::currentLimit,
              {"current_limit", "Current limit", unit::current, above(0).orUnlimited(),
               "The most current that is demanded; of three phases, the q-axis peak.", 10}),
        field(&Drive::currentBandwidth, {"current_bandwidth", "Bandwidth", unit::frequency, above(0),
                                         "The current loop's bandwidth, from which its gains follow.", 500}),
        field(&Drive::rate, driveRateField),
        field(&Drive::continuousCurrent,
              {"continuous_current", "Rated current", unit::current, above(0).orUnlimited(),
               "The current that it can carry for ever. It sets the RMS margin, and changes no run.", 5}),
        effect(&Drive::dutyResistance, "duty_resistance", "Duty R", unit::resistance, atLeast(0),
               "Added to the winding's at a duty cycle of 1, and in proportion below.", 1),
    };
  }
};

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

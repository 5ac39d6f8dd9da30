#pragma once

#include "core/actuator/firmware/control.h"
#include "core/actuator/servo/servo_parts.h"

namespace twinbench {

template <class T>
class PmsmSource;

struct PmsmParameters {
  static constexpr std::string_view kind = "pmsm";
  template <class T>
  using Kernel = Servo<PmsmSource, T>;

  Control control;
  Drive drive;
  Motor motor;
  Gear gear;
  Friction friction;
  Sensors sensor;
  CommandBus bus;
  Limits limit;
  Firmware firmware;
  Iron iron;
  Mount mount;
  Supply supply;
  Heat heat;
  Learned learned;

  static constexpr auto groups() {
    using P = PmsmParameters;
    return std::tuple{
        group(&P::control, "control"),   group(&P::bus, "control"),    group(&P::limit, "limit"),
        group(&P::firmware, "firmware"), group(&P::drive, "drive"),    group(&P::motor, "motor"),
        group(&P::iron, "motor"),        group(&P::gear, "gear"),      group(&P::mount, "mount"),
        group(&P::friction, "friction"), group(&P::supply, "supply"),  group(&P::heat, "heat"),
        group(&P::sensor, "sensor"),     group(&P::learned, "learned")};
  }

  /// K = 1.5·P·λ·N, at the output, in N·m/A.
  [[nodiscard]] double torqueConstant() const {
    return threePhasePowerFactor * motor.polePairs * motor.fluxLinkage * gear.ratio;
  }

  [[nodiscard]] ServoParts parts() const {
    constexpr double factor = threePhasePowerFactor;
    const SourceModel source{
        .motor = EquivalentMotor{torqueConstant(), factor * (motor.resistance + drive.dutyResistance),
                                 factor * motor.inductanceQ, factor * drive.busVoltage / std::numbers::sqrt3,
                                 motor.polePairs * gear.ratio},
        .hasCurrentLoop = true,
        .lag = drive.currentLag()};
    return {{bus, limit, firmware, drive, iron, gear, mount, friction, supply, heat, sensor, learned},
            control,
            source,
            motor.inertia};
  }
};

}  // namespace twinbench

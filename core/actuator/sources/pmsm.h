#pragma once

#include "core/actuator/servo/servo_parts.h"

namespace twinbench {

template <class T>
class Pmsm;
template <class T>
class PmsmSource;

struct PmsmParameters {
  static constexpr std::string_view kind = "pmsm";
  static constexpr bool hasMotor = true;
  template <class T>
  using Kernel = Pmsm<T>;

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

  static constexpr auto groups() {
    using P = PmsmParameters;
    return std::tuple{group(&P::control, "control"),   group(&P::bus, "control"),   group(&P::limit, "limit"),
                      group(&P::firmware, "firmware"), group(&P::drive, "drive"),   group(&P::motor, "motor"),
                      group(&P::iron, "motor"),        group(&P::gear, "gear"),     group(&P::mount, "mount"),
                      group(&P::friction, "friction"), group(&P::supply, "supply"), group(&P::heat, "heat"),
                      group(&P::sensor, "sensor")};
  }

  /// K = 1.5·P·λ·N, at the output, in N·m/A.
  [[nodiscard]] double torqueConstant() const {
    return 1.5 * motor.polePairs * motor.fluxLinkage * gear.ratio;
  }

  [[nodiscard]] ShaftLoad shaftLoad() const { return {gear.ratio * gear.ratio * motor.inertia, friction}; }

  [[nodiscard]] ServoParts parts() const {
    return {control, bus,      limit,  firmware, drive,  iron,         gear,
            mount,   friction, supply, heat,     sensor, motor.inertia};
  }
};

/// A PMSM that has any effect switched on. One with none runs as `Pmsm`, which pays for none.
struct DetailedPmsmParameters : PmsmParameters {
  template <class T>
  using Kernel = Servo<PmsmSource, T>;
};

}  // namespace twinbench

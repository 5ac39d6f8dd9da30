#pragma once

#include "core/actuator/current_loop.h"
#include "core/actuator/firmware.h"
#include "core/actuator/heat.h"
#include "core/actuator/limits.h"
#include "core/actuator/link.h"
#include "core/actuator/motion_loop.h"
#include "core/actuator/sensors.h"
#include "core/actuator/supply.h"
#include "core/actuator/transmission.h"

namespace twinbench {

/// What every kind of actuator is made of, apart from its source of torque. A kind declares those parts that
/// it has, and the others stay off. Its `parts()` gives them with the gains in units of torque.
struct ServoParts {
  Control control;
  Link link;
  Limits limit;
  Firmware firmware;
  Drive drive;
  Iron iron;
  Gear gear;
  Mount mount;
  Friction friction;
  Supply supply;
  Heat heat;
  Sensors sensor;
  double rotorInertia = 0.0;  ///< Before the gear.

  [[nodiscard]] ShaftLoad shaftLoad() const { return {gear.ratio * gear.ratio * rotorInertia, friction}; }
  /// Whether the rotor can move otherwise than the joint. Its inertia and friction are then the kernel's.
  /// A gear that nearly locks itself counts too: its friction must know the load within the same step.
  [[nodiscard]] bool isLoose() const {
    const bool nearlyLocks =
        rotorInertia > 0 && friction.load + friction.breakawayLoad + 1 - gear.backEfficiency > 0.8;
    return gear.backlash > 0 || std::isfinite(gear.stiffness) || mount.isOn() || nearlyLocks;
  }
  [[nodiscard]] double outerRate() const { return std::fmin(firmware.rate, drive.rate); }
};

}  // namespace twinbench

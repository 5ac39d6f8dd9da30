#pragma once

#include <cmath>

#include "core/actuator/firmware/command_bus.h"
#include "core/actuator/firmware/control.h"
#include "core/actuator/firmware/drive.h"
#include "core/actuator/firmware/firmware.h"
#include "core/actuator/firmware/limits.h"
#include "core/actuator/parts/heat.h"
#include "core/actuator/parts/motor.h"
#include "core/actuator/parts/sensors.h"
#include "core/actuator/parts/signals.h"
#include "core/actuator/parts/supply.h"
#include "core/actuator/parts/transmission.h"

namespace twinbench {

template <template <class> class Source, class T>
class Servo;

/// What every kind of actuator is made of, apart from its source of torque. A kind declares those parts that
/// it has, and the others stay off. Its `parts()` gives them with the gains in units of torque.
struct ServoParts {
  Control control;
  CommandBus bus;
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
    constexpr double selfLockingLoss = 0.8;  // Heuristic: the fraction of the load that friction takes.
    const bool nearlyLocks =
        rotorInertia > 0 &&
        friction.load + friction.breakawayLoad + 1 - gear.backEfficiency > selfLockingLoss;
    return gear.backlash > 0 || std::isfinite(gear.stiffness) || mount.isOn() || nearlyLocks;
  }
  [[nodiscard]] double outerRate() const { return std::fmin(firmware.rate, drive.rate); }
};

}  // namespace twinbench

#pragma once

#include <cmath>

#include "core/actuator/firmware/command_bus.h"
#include "core/actuator/firmware/drive.h"
#include "core/actuator/firmware/firmware_model.h"
#include "core/actuator/firmware/limits.h"
#include "core/actuator/parts/heat.h"
#include "core/actuator/parts/learned.h"
#include "core/actuator/parts/motor.h"
#include "core/actuator/parts/sensors.h"
#include "core/actuator/parts/signals.h"
#include "core/actuator/parts/supply.h"
#include "core/actuator/parts/transmission.h"

namespace twinbench {

template <template <class> class Source, class T>
class Servo;

/// The parts that kinds of actuator have in common. A kind declares those that it has, and the others stay
/// off.
struct CommonParts {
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
  Learned learned;
};

/// An actuator of any kind: a firmware, a source of torque and a drivetrain. Each kind's `parts()` gives it.
struct ServoParts : CommonParts {
  FirmwareModel control;
  SourceModel source;
  double rotorInertia = 0.0;  ///< Before the gear.

  template <IsFirmware Gains>
  ServoParts(const CommonParts& common, const Gains& gains, const SourceModel& model, double inertia)
      : CommonParts(common),
        control(gains.model(common.firmware, model)),
        source(model),
        rotorInertia(inertia) {}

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
  /// Whether it reports its drivetrain and its power. A plain PMSM does not, which saves time, nor does a
  /// baseline.
  [[nodiscard]] bool isMetered() const {
    return sensor.meter == Switch::On ||
           !(control.seesTrueState || (source.motor && source.motor->hasPhases()));
  }
};

}  // namespace twinbench

#pragma once

// What an actuator can do at its output, in the steady state and with no d-axis current.

#include "core/actuator/actuator.h"

namespace twinbench {

/// The most torque in the positive direction at this signed speed: K·i, with the largest i within the current
/// limit for which (R·i + ωe·λ)² + (ωe·Lq·i)² ≤ V². It is negative beyond `topSpeedOf`. docs/analyses.md
/// has the other kinds.
double torqueAvailable(const ActuatorParameters& actuator, double speed);

/// Whether the actuator can give this torque at this speed.
bool canDeliver(const ActuatorParameters& actuator, double torque, double speed);

/// Where its back-EMF takes all the voltage; infinite if there is no such limit.
double topSpeedOf(const ActuatorParameters& actuator);

/// The RMS torque that it is rated for; infinite if none is stated.
double continuousTorqueOf(const ActuatorParameters& actuator);

}  // namespace twinbench

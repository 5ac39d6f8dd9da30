#pragma once

#include "core/actuator/actuator.h"
#include "core/simulation/experiment.h"

namespace twinbench {

/// By Nyquist's criterion, on the linear loop around a load of `inertia` without the rotor's: the sampling,
/// the sensors' latency, the speed estimate, the torque's lag and any series spring. Dry friction, play,
/// limits and gravity are left out, and a cylinder is not judged.
bool isUnstable(const ActuatorParameters& actuator, double inertia, double viscous = 0.0);

/// For each joint that is unstable in the initial pose, with the others held or with them free.
Warnings stabilityWarnings(const Experiment& experiment);

}  // namespace twinbench

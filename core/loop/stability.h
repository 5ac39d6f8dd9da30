#pragma once

#include "core/actuator/actuator.h"
#include "core/loop/loop_load.h"

namespace twinbench {

/// By Nyquist's criterion, on the linear loop around the load: the sampling, the sensors' latency, the speed
/// estimate, the torque's lag, any series spring, and gravity. Dry friction, play and limits are left out,
/// and a cylinder is not judged.
bool isUnstable(const ActuatorParameters& actuator, const LinearLoad& load);

/// For each joint that is unstable in a pose that it is to hold, with the others held or with them free.
Warnings stabilityWarnings(const Experiment& experiment);

}  // namespace twinbench

#pragma once

// The parts of `resolve` that concern what only some actuators and joints have. Each function throws
// InputError.

#include "core/simulation/experiment.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// Gives each joint its disturbance, load and enable. The experiment has its end.
void resolveInputs(const ExperimentBundle& bundle, Experiment& experiment);

/// Checks that cylinders are on slides, that joints agree about a supply which they share, and that the step
/// suits each spring.
void checkActuators(const Experiment& experiment);

}  // namespace twinbench

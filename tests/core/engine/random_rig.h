#pragma once

#include "core/simulation/experiment.h"

namespace twinbench::test {

/// A plain tree of hinges and slides with random axes, masses, springs, friction and joint limits, and on it
/// random actuators, rates, modes, gains and references. Nothing makes sure that it is well behaved.
Experiment randomExperiment(unsigned seed, int joints);

}  // namespace twinbench::test

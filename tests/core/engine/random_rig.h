#pragma once

#include "core/simulation/experiment.h"

namespace twinbench::test {

enum class Population {
  Plain,    ///< One kind of actuator at one rate, with no effect, on every joint.
  Mixed,    ///< Each joint has its own kind, rate and effects, or is passive, held or a mimic.
  Touching  ///< Mixed, with a sphere on each link. It falls on a floor, or hangs above one.
};

/// A tree of hinges and slides with random shapes, springs, friction and limits, under random actuators,
/// gains and references. The same seed always gives the same one.
Experiment randomExperiment(unsigned seed, int joints, Population population = Population::Plain);

}  // namespace twinbench::test

#pragma once

// What makes a search's runs cheaper than the twin's own.

#include "core/simulation/experiment.h"

namespace twinbench {

/// The longest round step, in s, that the log's rate and the actuators' stiffness allow.
double searchStepFor(const Experiment& experiment);

struct LimbPlace {
  std::size_t limb = 0;  ///< No joint acts on one of another limb.
  std::size_t place = 0;
  std::size_t joints = 0;  ///< In the limb; 0 if the mechanism is no plain tree.
};

/// For each driven joint. A mechanism that is no plain tree, or whose drives share a sagging supply, is one
/// limb.
std::vector<LimbPlace> limbsOf(const Experiment& experiment);

}  // namespace twinbench

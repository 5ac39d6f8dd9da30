#pragma once

#include <vector>

#include "core/load/demand.h"

namespace twinbench {

/// A clause on why the demand's cycle is not one that the joint could follow; empty if it is. Throws
/// InputError if the run is too short to tell.
std::string whyUntrackable(const Experiment& experiment, const JointSetup& joint, const JointCycle& cycle,
                           double referenceRate);

struct Cycles {
  std::vector<JointCycle> joints;  ///< In the experiment's order, each with at least two samples.
  std::string whySimulated;        ///< A clause; empty if they are the reference's, by inverse dynamics.
  Warnings warnings;               ///< The simulation's findings.
};

/// Where following the reference exactly is impossible, or says nothing of the torque, the cycles are what a
/// run of the experiment really does. Throws InputError.
Cycles cyclesOf(const Experiment& experiment, double referenceRate);

}  // namespace twinbench

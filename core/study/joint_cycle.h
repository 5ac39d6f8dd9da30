#pragma once

#include <vector>

#include "core/study/demand.h"

namespace twinbench {

/// A joint's motion at even intervals, and the torque that it takes out of the gear of any actuator.
struct JointCycle {
  std::vector<double> time;
  std::vector<double> velocity;
  std::vector<double> acceleration;
  std::vector<double> torque;
};

/// What following the reference takes. Throws InputError if the run is too short to tell.
JointCycle cycleOf(const JointSetup& joint, const Demand& demand);

/// A clause on why that cycle is not one that the joint could follow; empty if it is.
std::string obstacleToFollowing(const Experiment& experiment, const JointSetup& joint,
                                const JointCycle& cycle, double referenceRate);

struct Cycles {
  std::vector<JointCycle> joints;  ///< In the experiment's order, each with at least two samples.
  std::string whySimulated;        ///< A clause; empty if they are the reference's, by inverse dynamics.
};

/// Where following the reference exactly is impossible, or says nothing of the torque, they are what a run of
/// the experiment really does. Throws InputError.
Cycles cyclesOf(const Experiment& experiment, double referenceRate);

}  // namespace twinbench

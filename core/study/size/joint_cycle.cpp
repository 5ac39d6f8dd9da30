#include "core/study/size/joint_cycle.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/load/demand.h"
#include "core/mechanism/kinematics.h"
#include "core/simulation/runner.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

constexpr double maxSamples = 1e5;
constexpr double maxCycleRate = 5000.0;  // Hz

// What counts as a jump in a reference. The thresholds are heuristics.
constexpr double jumpFraction = 0.05;         // Of the motion's range, or of its top speed.
constexpr double minStartGap = 1e-3;          // In SI, between the initial state and the reference.
constexpr double minJumpAcceleration = 1e-6;  // In SI; above rounding.
constexpr double spikeRatio = 4;  // A jump's acceleration over that two samples before and after it.

/// What the actuator spends on its own rotor and plain friction.
double ownTorqueOf(const ShaftLoad& own, double velocity, double acceleration) {
  return own.inertia * acceleration + own.friction.viscous * velocity +
         (velocity == 0 ? 0.0 : std::copysign(own.friction.coulomb, velocity));
}

bool startsAway(const JointSetup& joint, double start) {
  const Quantity quantity = commandedAt(joint);
  const Series& reference = joint.reference.series[quantity];
  const double initial = quantity == Quantity::Position ? joint.initialPosition : joint.initialVelocity;
  const double gap = std::abs(heldValue(reference, start) - initial);
  const auto [lowest, highest] = std::minmax_element(reference.value.begin(), reference.value.end());
  return gap > minStartGap && (reference.empty() || gap > jumpFraction * (*highest - *lowest));
}

/// A step or a corner shows as an acceleration that lasts a sample or two, and that the reference's rate
/// alone decides.
std::optional<double> firstJumpOf(const JointCycle& cycle, double referenceRate) {
  const auto [slowest, fastest] = std::minmax_element(cycle.velocity.begin(), cycle.velocity.end());
  const double threshold =
      std::max(jumpFraction * std::max(-*slowest, *fastest) * referenceRate, minJumpAcceleration);
  const auto sizeAt = [&](std::size_t i) {
    return i < cycle.time.size() ? std::abs(cycle.acceleration[i]) : 0.0;
  };
  for (std::size_t i = 0; i < cycle.time.size(); ++i) {
    if (sizeAt(i) > threshold &&
        sizeAt(i) > spikeRatio * std::max(i < 2 ? 0.0 : sizeAt(i - 2), sizeAt(i + 2))) {
      return cycle.time[sizeAt(i + 1) > sizeAt(i) / 2 ? i + 1 : i];  // A step shows a sample early.
    }
  }
  return std::nullopt;
}

JointCycle simulatedCycle(const JointSetup& joint, const Trace& trace) {
  const auto channel = [&](const char* name) { return trace.find(channelName(joint.name, name)); };
  const Channel* output = channel("output_torque");
  const ShaftLoad own = shaftLoadOf(actuatorOf(joint));
  JointCycle cycle{trace.time(),
                   channel("velocity")->values,
                   {},
                   (output != nullptr ? output : channel("torque"))->values};
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const std::size_t before = i == 0 ? 0 : i - 1;
    const std::size_t after = std::min(i + 1, trace.size() - 1);
    cycle.acceleration.push_back((cycle.velocity[after] - cycle.velocity[before]) /
                                 (cycle.time[after] - cycle.time[before]));
    if (output == nullptr) {
      cycle.load[i] -= ownTorqueOf(own, cycle.velocity[i], cycle.acceleration[i]);
    }
  }
  return cycle;
}

Cycles simulatedCycles(Experiment experiment, const std::string& why) {
  experiment.channels = {"velocity", "torque", "output_torque"};
  experiment.recordRate = std::min(maxSamples / (experiment.end - experiment.start), maxCycleRate);
  experiment.task.reset();
  for (JointSetup& joint : experiment.joints) {
    joint.parameters.erase("gear.backlash");  // Its impacts are nothing that a motor must give.
    if (findParameter(parametersOf(joint.actuatorKind), "sensor.meter") != nullptr) {
      joint.parameters["sensor.meter"] = static_cast<double>(Switch::On);  // For the torque out of the gear.
    }
  }
  Trace trace;
  const RunOutcome outcome = runExperiment(experiment, {.trace = &trace});
  if (outcome.status != RunStatus::Completed) {
    throw InputError("the motion to size for has to be simulated, and that run failed: " + outcome.failure);
  }
  Cycles cycles{{}, why, outcome.warnings};
  for (const JointSetup& joint : experiment.joints) {
    cycles.joints.push_back(simulatedCycle(joint, trace));
  }
  return cycles;
}

}  // namespace

std::string whyUntrackable(const Experiment& experiment, const JointSetup& joint, const JointCycle& cycle,
                           double referenceRate) {
  if (cycle.time.size() < 3) {
    throw InputError("the run is too short to size for: it has fewer than three samples of its reference");
  }
  if (floats(*experiment.mechanism, experiment.fittings)) {
    return "the base floats, so the torques depend on its contacts";
  }
  if (commandedAt(joint) == Quantity::Torque) {
    return joint.name + " is in torque mode, so its reference has no motion";
  }
  const std::optional<double> jump =
      startsAway(joint, experiment.start) ? experiment.start : firstJumpOf(cycle, referenceRate);
  return !jump ? ""
               : fmt::format(
                     "the reference of {} has a step or a corner at {}, which demands infinite acceleration",
                     joint.name, formatQuantity(*jump, "s", 4));
}

Cycles cyclesOf(const Experiment& experiment, double referenceRate) {
  const std::vector<Demand> demands = demandsOf(experiment, referenceRate);
  Cycles cycles;
  for (std::size_t i = 0; i < demands.size(); ++i) {
    const JointSetup& joint = experiment.joints[i];
    const JointCycle& cycle = cycles.joints.emplace_back(demands[i]);
    // One joint's jump shakes all the others.
    if (const std::string why = whyUntrackable(experiment, joint, cycle, referenceRate); !why.empty()) {
      return simulatedCycles(experiment, why);
    }
  }
  return cycles;
}

}  // namespace twinbench

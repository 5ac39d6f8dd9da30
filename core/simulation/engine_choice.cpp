#include "core/simulation/engine_choice.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/actuator/actuator.h"
#include "core/mechanism/locked_joints.h"
#include "core/mechanism/plain_tree.h"
#include "core/simulation/simulation.h"

namespace twinbench {
namespace {

using Obstacle = std::optional<std::string>;

constexpr double minDampingRatio = 0.05;  // Of a joint's servo, for the multi-rate engine. A heuristic.
constexpr double maxEncoderStep = 1e-4;   // rad: 16 bits pass.

Obstacle obstacleToFastEngines(const Experiment& experiment) {
  const Fittings& fittings = experiment.fittings;
  const auto moving = withoutLockedJoints(*experiment.mechanism, fittings, startingPose(experiment));
  const Mechanism& mechanism = *moving;
  if (Obstacle obstacle = fittings.contacts ? mechanism.obstacleToPlainTree()
                                            : obstacleToPlainTree(mechanism.model(), false)) {
    return obstacle;
  }
  if (hasLoadCells(experiment)) {
    return "the model has load cells";
  }
  if (mechanism.joints().size() > experiment.joints.size()) {
    return "not every joint is driven";
  }
  return mechanism.hasActuatorsBeside(mechanism.joints())
             ? "the model has actuators that are not on its joints"
             : Obstacle();
}

/// The multi-rate engine's predictions have small errors. A servo damps them, but a chain that swings or
/// rings amplifies them, and so does a coarse encoder whenever one tips it into another count.
Obstacle obstacleToMultiRate(const Experiment& experiment) {
  const JointSetup& first = experiment.joints.front();
  const double rate = firmwareRateOf(makeActuator(first.actuatorKind, first.parameters));
  const std::size_t count = experiment.joints.size();
  Plant plant = makePlant(experiment, experiment.maxTimeStep);
  std::vector<double> inertia(count * count);
  std::vector<double> forces(count);
  plant.rigidBodyTerms(inertia, forces);
  for (std::size_t index = 0; index < count; ++index) {
    const JointSetup& joint = experiment.joints[index];
    const ActuatorParameters actuator = actuatorOf(joint);
    if (hasEffects(actuator)) {
      return fmt::format("{} has a kind of actuator, or an effect, that the multi-rate engine lacks",
                         joint.name);
    }
    const std::vector<double>& enable = joint.reference.enable.value;
    if (joint.actuatorKind != first.actuatorKind || firmwareRateOf(actuator) != rate) {
      return "the actuators differ in kind or firmware rate";
    }
    if (dampingRatioOf(actuator, inertia[index * count + index], plant.termsOf(index).viscous) <
            minDampingRatio ||
        std::count(enable.begin(), enable.end(), 0.0) > 0) {
      return fmt::format("{} is not held by well-damped position feedback throughout", joint.name);
    }
    if (encoderStepOf(actuator) > maxEncoderStep) {
      return fmt::format("{} has a coarse encoder", joint.name);
    }
  }
  return std::nullopt;
}

}  // namespace

EngineChoice chooseEngine(const Experiment& experiment, EngineKind wanted) {
  const bool lone = experiment.joints.size() == 1;
  const EngineKind fast = lone ? EngineKind::SingleJoint : EngineKind::MultiRate;
  const EngineKind kind = wanted == EngineKind::Auto ? fast : wanted;

  Obstacle obstacle = kind == EngineKind::Exact ? std::nullopt : obstacleToFastEngines(experiment);
  if (!obstacle && kind == EngineKind::MultiRate) {
    obstacle = obstacleToMultiRate(experiment);
  } else if (!obstacle && kind == EngineKind::SingleJoint && !lone) {
    obstacle = "it has several joints";
  }

  if (wanted != EngineKind::Auto) {
    if (obstacle) {
      throw InputError(fmt::format("the {} engine cannot run this experiment: {}", nameOf(kind), *obstacle));
    }
    return {kind, "it was asked for"};
  }
  if (obstacle) {
    return {EngineKind::Exact, *obstacle};
  }
  return {kind, lone ? "the rig is one joint with no contacts"
                     : "the rig is a tree of servos on a fixed base, with no contacts"};
}

}  // namespace twinbench

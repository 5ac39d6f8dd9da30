#include "core/simulation/engine_choice.h"

#include <fmt/core.h>

#include "core/mechanism/locked_joints.h"
#include "core/mechanism/plain_tree.h"
#include "core/mechanism/plant/sub_stepper.h"
#include "core/simulation/clock.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

using Obstacle = std::optional<std::string>;

/// `moving` has no locked joints.
Obstacle obstacleToLimbs(const Experiment& experiment, const Mechanism& moving) {
  if (Obstacle obstacle = experiment.fittings.contacts ? moving.obstacleToPlainTree()
                                                       : obstacleToPlainTree(moving.model(), false)) {
    return obstacle;
  }
  if (hasLoadCells(experiment)) {
    return "the model has load cells";
  }
  if (moving.joints().empty()) {
    return "nothing in the model moves";
  }
  const bool allDriven = moving.joints().size() == experiment.joints.size();
  if (allDriven ? moving.hasActuatorsBeside(moving.joints())
                : makeRunPlant(experiment, experiment.maxTimeStep).hasOwnActuation()) {
    return "the model has actuators or gravcomp that stay in place";
  }
  return std::nullopt;
}

Obstacle obstacleToLongSteps(const Experiment& experiment, const Mechanism& moving) {
  if (Clock::of(experiment).step() * SubStepper::minTicks > SubStepper::maxLongStep * (1 + 1e-6)) {
    return "the step is long already";
  }
  return obstacleToSubSteps(moving.model());
}

}  // namespace

EngineChoice chooseEngine(const Experiment& experiment, EngineKind wanted) {
  if (wanted == EngineKind::Exact) {
    return {wanted, "it was asked for"};
  }
  const auto moving =
      withoutLockedJoints(simulatedMechanismOf(experiment), experiment.fittings, startingPose(experiment));
  const bool lone = moving->joints().size() == 1 && experiment.joints.size() == 1;
  Obstacle obstacle = wanted == EngineKind::SubStep ? obstacleToLongSteps(experiment, *moving)
                                                    : obstacleToLimbs(experiment, *moving);
  if (wanted != EngineKind::Auto) {
    if (obstacle || (wanted == EngineKind::SingleJoint && !lone)) {
      throw InputError(fmt::format("the {} engine cannot run this experiment: {}", nameOf(wanted),
                                   obstacle.value_or("it has several joints")));
    }
    return {wanted, "it was asked for"};
  }
  if (!obstacle) {
    return lone ? EngineChoice{EngineKind::SingleJoint, "the rig is one joint with no contacts"}
                : EngineChoice{EngineKind::MultiRate, "the rig is a tree on a fixed base, with no contacts"};
  }
  if (const Obstacle further = obstacleToLongSteps(experiment, *moving)) {
    return {EngineKind::Exact, *obstacle == *further ? *obstacle : *obstacle + ", and " + *further};
  }
  return {EngineKind::SubStep, *obstacle};
}

}  // namespace twinbench

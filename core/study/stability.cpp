#include "core/study/stability.h"

#include <fmt/core.h>

#include "core/simulation/simulation.h"
#include "core/study/open_loop.h"

namespace twinbench {

bool isUnstable(const ActuatorParameters& actuator, double inertia, double viscous) {
  constexpr double slowestGrowth = 0.05;  // 1/s
  return !isCylinder(actuator) && isUnstable(OpenLoop(actuator, inertia, viscous, slowestGrowth).curve());
}

Warnings stabilityWarnings(const Experiment& experiment) {
  Plant plant = makePlant(experiment, experiment.longestStep);
  const std::vector<LoopLoad> loads = loopLoadsOf(experiment, plant);
  Warnings warnings;
  for (std::size_t i = 0; i < loads.size(); ++i) {
    const JointSetup& joint = experiment.joints[i];
    const ActuatorParameters actuator = actuatorOf(joint);
    const Motion motion = experiment.mechanism->joint(joint.name).motion;
    for (const double inertia : {loads[i].held, loads[i].free}) {
      if (isUnstable(actuator, inertia, loads[i].viscous)) {
        warnings.push_back(fmt::format(
            "{}: these gains are unstable with an inertia of {} and this firmware's delays. "
            "Unless friction hides it, the joint will oscillate.",
            joint.name, formatQuantity(inertia + shaftLoadOf(actuator).inertia, unit::load.on(motion), 3)));
        break;
      }
    }
  }
  return warnings;
}

}  // namespace twinbench

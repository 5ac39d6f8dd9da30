#include "core/loop/stability.h"

#include <fmt/core.h>

#include "core/loop/open_loop.h"
#include "core/simulation/setup.h"

namespace twinbench {

bool isUnstable(const ActuatorParameters& actuator, const LinearLoad& load) {
  /// 1/s. A mode that grows more slowly counts as stable; a heuristic.
  constexpr double maxStableGrowth = 0.05;
  if (isCylinder(actuator)) {
    return false;
  }
  const OpenLoop loop(actuator, load, maxStableGrowth);
  return loop.isUnstable(loop.curve());
}

Warnings stabilityWarnings(const Experiment& experiment) {
  const std::vector<LoopLoad> loads = loopLoadsOf(experiment, Poses::Held);
  Warnings warnings;
  for (std::size_t i = 0; i < loads.size(); ++i) {
    const JointSetup& joint = experiment.joints[i];
    const ActuatorParameters actuator = actuatorOf(joint);
    const Motion motion = experiment.mechanism->joint(joint.name).motion;
    for (const LinearLoad& load : loads[i].corners()) {
      if (!isUnstable(actuator, load)) {
        continue;
      }
      const bool topples = load.stiffness < 0 && !isUnstable(actuator, {load.inertia, load.viscous});
      warnings.push_back(Finding::warning(
          "unstable", joint.name,
          topples
              ? fmt::format(
                    "{}: these gains are unstable against gravity, which pulls it from a pose that it is "
                    "to hold with {}. Unless friction hides it, the joint will fall away.",
                    joint.name, formatQuantity(-load.stiffness, unit::stiffness.on(motion), 3))
              : fmt::format(
                    "{}: these gains are unstable with an inertia of {} and this firmware's delays. "
                    "Unless friction hides it, the joint will oscillate.",
                    joint.name,
                    formatQuantity(load.inertia + shaftLoadOf(actuator).inertia, unit::load.on(motion), 3))));
      break;
    }
  }
  return warnings;
}

}  // namespace twinbench

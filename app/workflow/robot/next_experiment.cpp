#include "app/workflow/robot/next_experiment.h"

#include <fmt/core.h>

#include "app/workflow/experiment/trajectories.h"
#include "storage/file/files.h"
#include "storage/resolve/resolve.h"

namespace twinbench {

ExperimentBundle nextExperimentOf(const RobotStudy& study, const RobotFit& fit) {
  ExperimentBundle bundle = withResult(study.logs.front().bundle, fit.setup, fit.result);
  const Experiment logged = resolve(bundle);
  const NextMotion motion = fit.next.value_or(NextMotion());
  for (std::size_t i = 0; i < bundle.spec.joints.size(); ++i) {
    JointSpec& joint = bundle.spec.joints[i];
    keepSentGains(joint, logged.joints[i]);
    joint = {joint.name,
             joint.actuator,
             joint.overrides,
             motion.joints.at(i).from,
             {},
             GeneratedReference{motion.joints[i]}};
  }
  bundle.recordings.clear();
  bundle.spec.name = "Next motion for " + stemOf(bundle.spec.model);
  bundle.spec.description =
      "It stays within each joint's logged range and speed. Nothing has checked it for collisions.";
  bundle.spec.simulation.referenceRate = motion.rate;
  return bundle;
}

void storeNextMotion(Project& project, const RobotStudy& study, const RobotFit& fit) {
  if (fit.next && firstError(fit.result.warnings) == nullptr) {
    ExperimentBundle next = nextExperimentOf(study, fit);
    const std::string name = next.spec.name;
    for (int number = 2; project.hasName(FileRole::Experiment, next.spec.name); ++number) {
      next.spec.name = fmt::format("{} ({})", name, number);
    }
    project.saveExperiment(next.snapshot());
  }
}

}  // namespace twinbench

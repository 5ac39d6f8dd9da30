#pragma once

// The parts of `resolve` that concern the joints with no actuator, and the tool.

#include <mutex>

#include "core/simulation/experiment.h"
#include "core/task/task_plan.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// Keeps a model's last plan, since most edits change a gain and not the motion. Threads may share it.
class PlanCache {
 public:
  /// Throws InputError.
  std::shared_ptr<const TaskPlan> planOf(const TaskProblem& problem);

 private:
  std::mutex mutex_;
  TaskProblem problem_;
  std::shared_ptr<const TaskPlan> plan_;
};

/// The experiment's fittings, with every joint that `other_joints` and `fixed_base` stand for. A joint that
/// mimics a locked one is locked too.
Fittings fittingsOf(const ExperimentBundle& bundle);

/// Where a joint starts that has neither an initial nor a measured position. `reference` is the one that it
/// has from a recording, if any.
double homePositionOf(const ExperimentBundle& bundle, const JointSpec& joint, const Reference& reference);

/// Throws InputError if the tool starts far inside its table, as a height with a wrong sign or unit makes it.
void checkTable(const Experiment& experiment);

/// A warning for each joint whose position reference lies beyond its range.
Warnings rangeWarnings(const Experiment& experiment);

/// What a plant changes in the model. It affects results that need no run too, such as margins.
Warnings modelNotes(const Experiment& experiment);

/// `experiment` has the bundle's joints at their initial positions, and a tool.
TaskProblem taskProblemOf(const ExperimentBundle& bundle, const Experiment& experiment);

/// Gives a reference to each joint that has none of its own, and returns how long those last. Throws
/// InputError.
double resolveProgram(const ExperimentBundle& bundle, Experiment& experiment);

}  // namespace twinbench

#pragma once

#include "core/simulation/experiment.h"
#include "core/study/study_result.h"

namespace twinbench {

/// Inverse dynamics: the position, speed, acceleration and torque that following the references exactly asks
/// of each joint, against its range and its actuator's limits. It succeeds if no limit is exceeded. Throws
/// InputError.
StudyResult checkMotion(const Experiment& experiment, double referenceRate);

}  // namespace twinbench

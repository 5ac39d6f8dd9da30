#pragma once

#include "core/study/outputs.h"
#include "core/study/study_result.h"

namespace twinbench {

/// Runs the experiment at its own step, at half and at a quarter of it, with the firmware's rates unchanged.
/// The finest is never longer than the default step, so that no loop is averaged in it.
/// It has converged if no joint's position moves by more than 0.1 % of its travel in RMS, no torque by more
/// than 2 % of its span, and no output by more than 2 % of itself. Throws InputError.
StudyResult checkConvergence(const Experiment& experiment, const std::vector<Output>& outputs,
                             const StudyProgress& progress = {});

}  // namespace twinbench

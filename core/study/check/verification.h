#pragma once

#include "core/simulation/experiment.h"
#include "core/study/study_result.h"

namespace twinbench {

/// The fraction of a channel's samples that must lie within its sensor's tolerance of the twin.
inline constexpr double verifiedFraction = 0.95;

/// Runs the experiment, aligns each of its recordings with the run by cross-covariance, and compares them
/// against the sensors' tolerances. The channels of one recording share one lag, the median of their own. It
/// fails if a channel that has a tolerance misses `verifiedFraction`. Throws InputError.
StudyResult verify(const Experiment& experiment, const StudyProgress& progress = {});

}  // namespace twinbench

#pragma once

#include "core/actuator/parameter_set.h"
#include "core/study/study_result.h"

namespace twinbench {

struct SizingOptions {
  std::vector<std::string> joints;       ///< Empty for all.
  std::vector<ParameterSet> candidates;  ///< The joint's own actuator is always one.
  std::vector<double> ratios;            ///< Empty for a spread around each candidate's own.
};

/// Ranks each candidate at each gear ratio by its smallest margin of torque, speed and heat over the
/// experiment's motion, which is streamed at `referenceRate` Hz. Throws InputError.
StudyResult rankActuators(const Experiment& experiment, double referenceRate, const SizingOptions& options,
                          const StudyProgress& progress = {});

}  // namespace twinbench

#pragma once

#include "core/export/plain_error.h"
#include "core/export/plain_values.h"
#include "core/study/study_result.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// The plain values of an experiment's joints, and what their identification leaves uncertain.
struct PlainSummary {
  struct Identified {
    std::string name;
    std::string unit;
    double low = 0.0;
    double high = 0.0;
  };

  std::vector<PlainJoint> joints;
  std::vector<Identified> identified;  ///< The twin's own parameters, with their 95 % ranges.
  Warnings warnings;

  /// `experiment` is the bundle, resolved.
  static PlainSummary of(const ExperimentBundle& bundle, const Experiment& experiment, const RigModel& rig);

  [[nodiscard]] StudyResult resultWith(const PlainError& error) const;
};

}  // namespace twinbench

#pragma once

#include "core/analysis/difference.h"
#include "core/simulation/runner.h"
#include "storage/experiment/bundle.h"
#include "storage/project/project.h"

namespace twinbench {

/// What sets a run of this experiment apart from others: its actuators, and the values that it overrides.
std::string labelOf(const ExperimentBundle& bundle);

/// Runs and scores an experiment, without storing it. Throws InputError.
RunRecord performRun(const ExperimentBundle& bundle, const RunOptions& options = {});

/// Runs an experiment into `trace`, and stores it with its files unless it was cancelled.
RunRecord performAndStoreRun(Project& project, const ExperimentBundle& bundle, Trace& trace,
                             RunOptions options = {});

struct Rerun {
  RunRecord original;
  RunRecord repeat;  ///< Not stored.
  Trace trace;
  TraceDifference difference;

  /// The samples, the status and the scores are all the same, bit for bit.
  [[nodiscard]] bool identical() const;
  /// One sentence on whether it is, and if not, why that may be.
  [[nodiscard]] std::string verdict() const;
};

/// Repeats a run, with its live edits, from the project file alone.
Rerun rerun(const Project& project, std::int64_t id, RunControl* control = nullptr);

}  // namespace twinbench

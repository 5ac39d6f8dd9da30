#pragma once

#include <functional>
#include <vector>

#include "core/base/trace.h"
#include "core/engine/engine_kind.h"
#include "core/simulation/experiment.h"
#include "core/simulation/outcome.h"

namespace twinbench {

class RunControl;

struct RunProgress {
  double fraction = 0.0;  ///< 0 to 1.
  double simulatedSeconds = 0.0;
  double wallSeconds = 0.0;       ///< Spent simulating, without any pacing.
  double step = 0.0;              ///< s
  std::int64_t totalSamples = 0;  ///< The samples that the whole run will record, give or take one.
  double busySeconds = 0.0;  ///< `wallSeconds`, and the time that the chunks so far took to be dealt with.
};

struct RunOptions {
  EngineKind engine = EngineKind::Auto;
  VectorPath vectorPath = VectorPath::Widest;
  std::vector<LiveEdit> replay;   ///< Edits to make at their ticks, in order.
  RunControl* control = nullptr;  ///< For pacing, pausing, cancelling and live edits.
  Trace* trace = nullptr;         ///< Receives the whole run's samples.
  /// Called on the running thread with each new chunk of samples, which may be empty.
  std::function<void(const Trace& chunk, const RunProgress& progress)> onChunk;
  std::function<void(double fraction)> onProgress;  ///< As often, for a caller that needs no samples.
};

/// Runs an experiment on the calling thread. Pacing and cancelling never change a sample.
/// Throws InputError, also if `options.trace` would need more than 4 GB, or `onChunk` get more than 100 GB.
RunOutcome runExperiment(const Experiment& experiment, const RunOptions& options = {});

}  // namespace twinbench

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/base/trace.h"
#include "core/engine/engine_kind.h"
#include "core/simulation/outcome.h"
#include "core/simulation/variant.h"

namespace twinbench {

struct BatchOptions {
  unsigned threads = 0;  ///< 0 for one on each core.
  VectorPath vectorPath = VectorPath::Widest;
  bool keepsErrors = false;
  /// Called with the fraction of the work that is done, on any thread, but on one at a time. It may throw.
  std::function<void(double)> onProgress;
  /// With this, `recordBatch` holds no trace, and passes each variant's samples on as they come.
  std::function<void(std::size_t variant, const Trace& chunk)> onChunk;
};

struct BatchResult {
  std::string failure;  ///< Why it has no scores: it diverged, or its values do not fit together.
  std::vector<Score> scores;
  /// If they are kept: simulated minus recorded at each sample, for one measured channel after another.
  std::vector<double> errors;
  Warnings warnings;  ///< This run's findings, without those of the experiment.

  bool operator==(const BatchResult&) const = default;
};

/// Scores each variant, and keeps no samples. Variants of a tree on a fixed base share SIMD lanes; any others
/// run one to a thread. Each result has the same bits as a run of that variant alone on `auto`, whatever the
/// threads, the lanes and the other variants are.
std::vector<BatchResult> runBatch(const Experiment& experiment, const std::vector<Variant>& variants,
                                  const BatchOptions& options = {});

/// Called for each run, on any thread, with its variant's index, the experiment with that variant, and its
/// results.
using RunVisitor = std::function<void(std::size_t, const Experiment&, const RunOutcome&, const Trace&)>;

/// Runs each variant as `runBatch` does, but records it as the experiment says, passes it to `visit`, and
/// drops it. Values that do not fit together make a run that has diverged.
void recordBatch(const Experiment& experiment, const std::vector<Variant>& variants, const RunVisitor& visit,
                 const BatchOptions& options = {});

/// How many runs a thread of `runBatch` takes side by side. It is 1 unless its engine `stepsLimbs`.
std::size_t scoredLanes(const Experiment& experiment, const BatchOptions& options = {});
/// The same for `recordBatch`. Long traces get fewer lanes, which bounds the memory.
std::size_t recordedLanes(const Experiment& experiment, const BatchOptions& options = {});

}  // namespace twinbench

#pragma once

#include <string>
#include <vector>

#include "core/engine/engine_kind.h"
#include "core/simulation/experiment.h"
#include "core/simulation/outcome.h"

namespace twinbench {

/// A value that one member of a batch has in place of the experiment's. It is within its parameter's range.
struct Override {
  std::string joint;  ///< Not looked at for a body's parameter.
  std::string path;
  double value = 0.0;
};

using Variant = std::vector<Override>;

struct BatchOptions {
  unsigned threads = 0;  ///< 0 for one on each core.
  VectorPath vectorPath = VectorPath::Widest;
  bool keepsErrors = false;
};

struct BatchResult {
  std::string failure;  ///< Why it has no scores: it diverged, or its values do not fit together.
  std::vector<Score> scores;
  /// If they are kept: simulated minus recorded at each sample, for one measured channel after another.
  std::vector<double> errors;

  bool operator==(const BatchResult&) const = default;
};

/// Throws InputError for a joint that is not driven.
Experiment withVariant(Experiment experiment, const Variant& variant);

/// Scores each variant, and keeps no samples. Variants of a single-joint rig share SIMD lanes; any others run
/// one to a thread. Each result has the same bits as a run of that variant alone on `auto`, whatever the
/// threads, the lanes and the other variants are.
std::vector<BatchResult> runBatch(const Experiment& experiment, const std::vector<Variant>& variants,
                                  const BatchOptions& options = {});

}  // namespace twinbench

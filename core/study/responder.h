#pragma once

#include "core/study/outputs.h"
#include "core/study/study_result.h"

namespace twinbench {

/// What one set of values gave.
struct Response {
  std::vector<double> outputs;  ///< NaN where there is none.
  std::string failure;          ///< Why the first of those has none.
};

/// Runs experiments at many values of some parameters, and keeps only their outputs. A response depends
/// neither on the threads nor on the other rows. Runs share SIMD lanes wherever `recordBatch` lets them.
struct Responder {
  using Rows = std::vector<std::vector<double>>;
  /// Shown each run, on any thread: the number of its row, that of its experiment, and what it gave.
  using Visitor =
      std::function<void(std::size_t, std::size_t, const Experiment&, const RunOutcome&, const Trace&)>;

  std::vector<Experiment> experiments;
  std::vector<StudyParameter> parameters;
  std::vector<Output> outputs;
  unsigned threads = 0;
  std::vector<std::string> moreChannels;  ///< For a visitor.

  /// Each row has a value for each parameter.
  [[nodiscard]] std::vector<Response> operator()(const Rows& rows, const StudyProgress& progress = {},
                                                 const Visitor& visit = {}) const;

  /// How many rows keep the threads busy, and yet are done soon.
  [[nodiscard]] std::size_t rowsAtOnce() const;

  /// One run with the channels that the outputs need. Values that do not fit together make it fail.
  [[nodiscard]] RunOutcome run(Experiment experiment, Trace& trace) const;
};

/// "3 of 64 samples failed…", or nothing.
Warnings failureWarnings(const std::vector<Response>& responses);

}  // namespace twinbench

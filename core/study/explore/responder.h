#pragma once

#include "core/study/outputs.h"
#include "core/study/study_result.h"

namespace twinbench {

/// What one set of values gave.
struct Response {
  std::vector<double> outputs;  ///< NaN where there is none.
  std::string failure;          ///< Why the first output with no value has none.
  /// The runs' findings, without those of their experiments. Only the first response with a code needs to
  /// have its text.
  Warnings warnings;
};

/// Runs experiments at many values of some parameters, and keeps only their outputs. A response depends
/// neither on the threads nor on the other rows. Runs share SIMD lanes wherever `recordBatch` lets them.
struct Responder {
  using Rows = std::vector<std::vector<double>>;
  /// Called for each run, on any thread, with the indices of its row and its experiment, and its results.
  using Visitor =
      std::function<void(std::size_t, std::size_t, const Experiment&, const RunOutcome&, const Trace&)>;

  std::vector<Experiment> experiments;
  std::vector<VariedParameter> parameters;
  std::vector<Output> outputs;
  unsigned threads = 0;
  std::vector<std::string>
      moreChannels;  ///< For a visitor, which gets at least `visitedSamples` of each, evenly spread.

  static constexpr double visitedSamples = 1200;

  /// Each row has a value for each parameter.
  [[nodiscard]] std::vector<Response> operator()(const Rows& rows, const StudyProgress& progress = {},
                                                 const Visitor& visit = {}) const;

  /// The experiment, set to record only what the outputs and a visitor need.
  [[nodiscard]] Experiment prepared(Experiment experiment) const;

  /// How many rows keep the threads busy, and yet are done soon.
  [[nodiscard]] std::size_t rowsAtOnce() const;
};

/// How many samples failed and why the first did, and then each code that the samples have, once.
Warnings findingsOf(const std::vector<Response>& responses);

/// Why the first sample that failed did so; nothing if none did.
std::string firstFailureOf(const std::vector<Response>& responses);

}  // namespace twinbench

#include "core/study/responder.h"

#include <fmt/core.h>

#include <cmath>

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/simulation/channels.h"
#include "core/simulation/engine_choice.h"
#include "core/simulation/runner.h"

namespace twinbench {
namespace {

constexpr double mostValues = 4e6;  // Of one run's trace.

using Tallies = std::vector<OutputTally>;

/// With the channels that the outputs and a visitor need, at a rate that bounds the trace.
Experiment recordingFor(const Responder& responder, Experiment experiment) {
  experiment.channels = responder.moreChannels;
  for (const Output& output : responder.outputs) {
    addUnique(experiment.channels, channelsFor(output, experiment));
  }
  const double duration = experiment.end - experiment.start;
  if (experiment.channels.empty()) {
    experiment.recordRate = 1 / duration;
  }
  experiment.recordRate =
      std::min(experiment.recordRate,
               mostValues / duration / static_cast<double>(recordedChannels(experiment).size() + 1));
  return experiment;
}

bool needsOnlyScores(const Experiment& recorded) {
  return recorded.channels.empty() && !recorded.task;
}

void take(Tallies& tallies, const Experiment& experiment, const RunOutcome& outcome, const Trace& trace) {
  for (OutputTally& tally : tallies) {
    tally.take(experiment, outcome, trace);
  }
}

void takeScores(std::vector<Tallies>& tallies, const Experiment& experiment,
                const std::vector<BatchResult>& batch) {
  for (std::size_t i = 0; i < batch.size(); ++i) {
    take(tallies[i], experiment, {.failure = batch[i].failure, .scores = batch[i].scores}, {});
  }
}

Response responseOf(const Tallies& tallies) {
  Response response;
  for (const OutputTally& tally : tallies) {
    response.outputs.push_back(tally.value());
    response.failure = response.failure.empty() ? tally.reason() : response.failure;
  }
  return response;
}

}  // namespace

std::size_t Responder::rowsAtOnce() const {
  const Experiment first = recordingFor(*this, experiments.front());
  const bool scoresInLanes =
      needsOnlyScores(first) && chooseEngine(first, EngineKind::Auto).kind == EngineKind::SingleJoint;
  const std::size_t perThread = scoresInLanes ? 32 : 2 * recordedLanes(first, {.threads = threads});
  return std::max<std::size_t>(perThread, 4) * threadCount(threads);
}

RunOutcome Responder::run(Experiment experiment, Trace& trace) const {
  try {
    return runExperiment(recordingFor(*this, std::move(experiment)), {.trace = &trace});
  } catch (const InputError& error) {
    return {.status = RunStatus::Diverged, .failure = error.what()};
  }
}

std::vector<Response> Responder::operator()(const Rows& rows, const StudyProgress& progress,
                                            const Visitor& visit) const {
  std::vector<Experiment> recorded(experiments.size());
  std::transform(experiments.begin(), experiments.end(), recorded.begin(),
                 [this](const Experiment& experiment) { return recordingFor(*this, experiment); });
  const std::size_t atOnce = rowsAtOnce();
  std::vector<Response> responses;
  responses.reserve(rows.size());
  while (responses.size() < rows.size()) {
    const std::size_t first = responses.size();
    std::vector<Tallies> tallies(std::min(atOnce, rows.size() - first),
                                 Tallies(outputs.begin(), outputs.end()));
    for (std::size_t index = 0; index < experiments.size(); ++index) {
      const Experiment& experiment = recorded[index];
      std::vector<Variant> variants(tallies.size());
      for (std::size_t i = 0; i < variants.size(); ++i) {
        variants[i] = variantOf(experiment, parameters, rows[first + i]);
      }
      const auto takeRun = [&](std::size_t i, const Experiment& varied, const RunOutcome& outcome,
                               const Trace& trace) {
        take(tallies[i], varied, outcome, trace);
        if (visit) {
          visit(first + i, index, varied, outcome, trace);
        }
      };
      if (visit || !needsOnlyScores(experiment)) {
        recordBatch(experiment, variants, takeRun, {.threads = threads});
      } else {
        takeScores(tallies, experiment, runBatch(experiment, variants, {.threads = threads}));
      }
    }
    std::transform(tallies.begin(), tallies.end(), std::back_inserter(responses), responseOf);
    if (progress) {
      progress(static_cast<double>(responses.size()) / static_cast<double>(rows.size()));
    }
  }
  return responses;
}

Warnings failureWarnings(const std::vector<Response>& responses) {
  const auto hasFailed = [](const Response& response) { return !response.failure.empty(); };
  const auto count = std::count_if(responses.begin(), responses.end(), hasFailed);
  if (count == 0) {
    return {};
  }
  return {fmt::format("{} of {} samples failed. The first did so: {}", count, responses.size(),
                      std::find_if(responses.begin(), responses.end(), hasFailed)->failure)};
}

}  // namespace twinbench

#include "core/study/explore/responder.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/simulation/channels.h"
#include "core/simulation/clock.h"
#include "core/simulation/runner.h"

namespace twinbench {
namespace {

constexpr double maxValues = 4e6;  // In one run's trace, to bound memory.
constexpr std::size_t minRowsPerThread = 4;

/// What one row's runs add up to.
struct Tallies {
  std::vector<OutputTally> outputs;
  Warnings warnings;

  void observe(const Experiment& experiment, const Trace& chunk) {
    std::for_each(outputs.begin(), outputs.end(),
                  [&](OutputTally& each) { each.observe(experiment, chunk); });
  }

  void take(const Experiment& experiment, const RunOutcome& outcome) {
    std::for_each(outputs.begin(), outputs.end(), [&](OutputTally& each) { each.take(experiment, outcome); });
    addUnique(warnings, beyond(experiment.warnings, outcome.warnings));
  }

  /// `reported` has the codes whose text an earlier response holds.
  Response response(std::set<std::string>& reported) const {
    Response response;
    for (const OutputTally& tally : outputs) {
      response.outputs.push_back(tally.value());
      if (response.failure.empty()) {
        response.failure = tally.reason();
      }
    }
    std::set<std::string> own;
    for (const Finding& finding : ranked(warnings)) {
      if (own.insert(finding.code).second) {
        response.warnings.push_back(
            reported.insert(finding.code).second ? finding : Finding{finding.code, finding.severity, "", ""});
      }
    }
    return response;
  }
};

bool needsOnlyScores(const Responder& responder) {
  return responder.moreChannels.empty() &&
         std::all_of(responder.outputs.begin(), responder.outputs.end(), isOfScores);
}

bool fitsInMemory(const Experiment& recorded) {
  const double rate = std::min(recorded.recordRate, Clock::of(recorded).rate);
  return rate * (recorded.end - recorded.start) *
             static_cast<double>(recordedChannels(recorded).size() + 1) <=
         maxValues;
}

/// For a run whose samples are too many to hold. `kept` gets some of them.
RunOutcome streamRun(const Experiment& varied, Tallies& tallies, Trace& kept) {
  std::optional<Thinner> thinner;
  const auto take = [&](const Trace& chunk, const RunProgress& progress) {
    tallies.observe(varied, chunk);
    if (!thinner) {
      thinner.emplace(progress.totalSamples, 1,
                      static_cast<std::size_t>(8 * Responder::visitedSamples) * sizeof(double));
    }
    thinner->take(chunk, kept);
  };
  try {
    return runExperiment(varied, {.onChunk = take});
  } catch (const InputError& error) {
    return {.status = RunStatus::Diverged, .failure = error.what()};
  }
}

/// `visit` is given a variant's number.
void respond(const Responder& responder, const Experiment& experiment, const std::vector<Variant>& variants,
             std::vector<Tallies>& tallies, const RunVisitor& visit) {
  if (needsOnlyScores(responder)) {
    std::vector<BatchResult> batch = runBatch(experiment, variants, {.threads = responder.threads});
    for (std::size_t i = 0; i < batch.size(); ++i) {
      tallies[i].take(experiment, {.failure = std::move(batch[i].failure),
                                   .scores = std::move(batch[i].scores),
                                   .warnings = std::move(batch[i].warnings)});
    }
  } else if (fitsInMemory(experiment)) {
    const auto take = [&](std::size_t i, const Experiment& varied, const RunOutcome& outcome,
                          const Trace& trace) {
      tallies[i].observe(varied, trace);
      tallies[i].take(varied, outcome);
      visit(i, varied, outcome, trace);
    };
    recordBatch(experiment, variants, take, {.threads = responder.threads});
  } else {
    forEachInParallel(variants.size(), responder.threads, [&](std::size_t i) {
      const Experiment varied = withVariant(experiment, variants[i]);
      Trace kept;
      const RunOutcome outcome = streamRun(varied, tallies[i], kept);
      tallies[i].take(varied, outcome);
      visit(i, varied, outcome, kept);
    });
  }
}

}  // namespace

Experiment Responder::prepared(Experiment experiment) const {
  experiment.channels = moreChannels;
  const bool variesATorqueSensor =
      std::any_of(parameters.begin(), parameters.end(),
                  [](const VariedParameter& each) { return each.path.starts_with("sensor.torque"); });
  if (variesATorqueSensor && std::any_of(outputs.begin(), outputs.end(), isOfChannel)) {
    experiment.recordRate = unlimited;
  } else {
    experiment.recordRate = (moreChannels.empty() ? 1 : visitedSamples) / (experiment.end - experiment.start);
  }
  for (const Output& output : outputs) {
    prepareFor(output, experiment);
  }
  if (experiment.channels.empty()) {
    experiment.channels = {"position"};  // An empty list would record every channel.
  }
  return experiment;
}

std::size_t Responder::rowsAtOnce() const {
  const Experiment first = prepared(experiments.front());
  const std::size_t perThread =
      2 * (needsOnlyScores(*this) ? scoredLanes(first) : recordedLanes(first, {.threads = threads}));
  return std::max<std::size_t>(perThread, minRowsPerThread) * threadCount(threads);
}

std::vector<Response> Responder::operator()(const Rows& rows, const StudyProgress& progress,
                                            const Visitor& visit) const {
  std::vector<Experiment> recorded(experiments.size());
  std::transform(experiments.begin(), experiments.end(), recorded.begin(),
                 [this](const Experiment& experiment) { return prepared(experiment); });
  const std::size_t atOnce = rowsAtOnce();
  std::vector<Response> responses;
  responses.reserve(rows.size());
  std::set<std::string> reported;
  while (responses.size() < rows.size()) {
    const std::size_t first = responses.size();
    std::vector<Tallies> tallies(std::min(atOnce, rows.size() - first), {{outputs.begin(), outputs.end()}});
    for (std::size_t index = 0; index < experiments.size(); ++index) {
      std::vector<Variant> variants(tallies.size());
      for (std::size_t i = 0; i < variants.size(); ++i) {
        variants[i] = variantOf(recorded[index], parameters, rows[first + i]);
      }
      respond(*this, recorded[index], variants, tallies,
              [&](std::size_t i, const Experiment& varied, const RunOutcome& outcome, const Trace& trace) {
                if (visit) {
                  visit(first + i, index, varied, outcome, trace);
                }
              });
    }
    for (const Tallies& each : tallies) {
      responses.push_back(each.response(reported));
    }
    if (progress) {
      progress(static_cast<double>(responses.size()) / static_cast<double>(rows.size()));
    }
  }
  return responses;
}

std::string firstFailureOf(const std::vector<Response>& responses) {
  const auto first = std::find_if(responses.begin(), responses.end(),
                                  [](const Response& each) { return !each.failure.empty(); });
  return first == responses.end() ? "" : first->failure;
}

Warnings findingsOf(const std::vector<Response>& responses) {
  Warnings found;
  std::vector<std::size_t> counts;
  std::size_t failed = 0;
  for (const Response& response : responses) {
    if (!response.failure.empty()) {
      ++failed;
    }
    std::set<std::string_view> own;
    for (const Finding& finding : response.warnings) {
      if (!own.insert(finding.code).second) {
        continue;
      }
      const auto index = static_cast<std::size_t>(
          std::find_if(found.begin(), found.end(),
                       [&](const Finding& each) { return each.code == finding.code; }) -
          found.begin());
      if (index == found.size()) {
        found.push_back(finding);
        counts.push_back(0);
      }
      ++counts[index];
    }
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    found[i].text =
        fmt::format("In {} of {} samples, such as: {}", counts[i], responses.size(), found[i].text);
  }
  if (failed > 0) {
    const std::string text = fmt::format("{} of {} samples failed. The first did so: {}", failed,
                                         responses.size(), firstFailureOf(responses));
    found.insert(found.begin(), Finding::warning("samples-failed", "", text));
  }
  return found;
}

}  // namespace twinbench

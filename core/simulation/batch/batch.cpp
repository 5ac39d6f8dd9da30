#include "core/simulation/batch/batch.h"

#include <algorithm>
#include <atomic>

#include "core/base/parallel.h"
#include "core/engine/vector_engines.h"
#include "core/mechanism/body_parameters.h"
#include "core/simulation/batch/batch_samples.h"
#include "core/simulation/batch/lane_runner.h"
#include "core/simulation/channels.h"
#include "core/simulation/runner.h"
#include "core/simulation/simulation.h"

namespace twinbench {
namespace {

// The memory for the lanes' samples: the max on all threads together, and the min for one thread.
constexpr std::size_t maxSampleBytes = 128'000'000;
constexpr std::size_t minThreadBytes = 24'000'000;

/// `errors` is called only if they are kept.
template <class Errors>
BatchResult resultOf(const Experiment& experiment, RunOutcome outcome, const BatchOptions& options,
                     const Errors& errors) {
  const bool keeps = options.keepsErrors && outcome.failure.empty();
  return {std::move(outcome.failure), std::move(outcome.scores), keeps ? errors() : std::vector<double>(),
          beyond(experiment.warnings, std::move(outcome.warnings))};
}

BatchResult runAlone(const Experiment& experiment, const Variant& variant, const BatchOptions& options) {
  try {
    Experiment varied = withVariant(experiment, variant);
    varied.recordRate = 1 / (varied.end - varied.start);
    Simulation simulation(varied, EngineKind::Auto, options.vectorPath);
    simulation.skipFigures();
    simulation.advance(simulation.clock().last + 1 - simulation.tick());
    return resultOf(experiment, simulation.outcome(), options, [&] { return simulation.scorer().errors(); });
  } catch (const InputError& error) {
    return {error.what()};
  }
}

RunOutcome recordAlone(const Experiment& varied, const BatchOptions& options, Trace& trace) {
  try {
    return runExperiment(varied, {.vectorPath = options.vectorPath, .trace = &trace});
  } catch (const InputError& error) {
    return {.status = RunStatus::Diverged, .failure = error.what()};
  }
}

/// Hands out the numbers below `count` to threads, in groups.
class Groups {
 public:
  Groups(std::size_t count, std::size_t size) : count_(count), size_(size) {}

  /// Calls `work()` once on each thread that there is a group for.
  template <class Work>
  void runOnThreads(unsigned threads, const Work& work) const {
    forEachInParallel(std::min<std::size_t>(threadCount(threads), (count_ + size_ - 1) / size_), threads,
                      [&](std::size_t /*thread*/) { work(); });
  }

  /// A group's first and end, while there is one.
  std::optional<std::pair<std::size_t, std::size_t>> next() {
    const std::size_t first = next_.fetch_add(size_);
    return first < count_ ? std::optional(std::pair(first, std::min(first + size_, count_))) : std::nullopt;
  }

 private:
  std::size_t count_;
  std::size_t size_;
  std::atomic<std::size_t> next_ = 0;
};

bool isLoneJoint(const Experiment& experiment) {
  return !experiment.startsAtRest &&
         chooseEngine(experiment, EngineKind::Auto).kind == EngineKind::SingleJoint;
}

}  // namespace

Experiment withVariant(Experiment experiment, const Variant& variant) {
  for (const Override& change : variant) {
    if (isBodyPath(change.path)) {
      experiment.bodyValues[change.path] = change.value;
      continue;
    }
    JointSetup& joint = experiment.joints[experiment.jointIndex(change.joint)];
    if (change.path == initialPositionPath) {
      joint.initialPosition = change.value;
    } else if (change.path == initialVelocityPath) {
      joint.initialVelocity = change.value;
    } else {
      joint.parameters[change.path] = change.value;
    }
  }
  return experiment;
}

std::vector<BatchResult> runBatch(const Experiment& experiment, const std::vector<Variant>& variants,
                                  const BatchOptions& options) {
  std::vector<BatchResult> results(variants.size());
  const auto alone = [&](std::size_t place) {
    results[place] = runAlone(experiment, variants[place], options);
  };
  if (!isLoneJoint(experiment)) {
    forEachInParallel(variants.size(), options.threads, alone);
    return results;
  }
  const auto take = [&](std::size_t place, RunOutcome outcome, const Scorer& scorer, std::size_t /*lane*/) {
    results[place] = resultOf(experiment, std::move(outcome), options, [&] { return scorer.errors(); });
  };
  Groups groups(variants.size(), vectorEngines(options.vectorPath).lanesPerGroup);
  groups.runOnThreads(options.threads, [&] {
    LaneRunner lanes(experiment, options, nullptr);
    while (const auto group = groups.next()) {
      const std::vector<std::size_t> left = lanes.run(variants, group->first, group->second, take);
      std::for_each(left.begin(), left.end(), alone);
    }
  });
  return results;
}

std::size_t recordedLanes(const Experiment& experiment, const BatchOptions& options) {
  const std::vector<RunChannel> channels = recordedChannels(experiment);
  const auto isOfJoint = [](const RunChannel& channel) {
    return channel.source == RunChannel::Source::Joint;
  };
  if (experiment.task || !std::all_of(channels.begin(), channels.end(), isOfJoint) ||
      !isLoneJoint(experiment)) {
    return 1;
  }
  const auto samples =
      static_cast<std::size_t>(Recorder(Clock::of(experiment), experiment.recordRate).totalSamples());
  const std::size_t bytes = samples * std::max<std::size_t>(channels.size(), 1) * sizeof(double);
  return std::clamp<std::size_t>(
      std::max(maxSampleBytes / threadCount(options.threads), minThreadBytes) / bytes, 1,
      vectorEngines(options.vectorPath).lanesPerGroup);
}

void recordBatch(const Experiment& experiment, const std::vector<Variant>& variants, const RunVisitor& visit,
                 const BatchOptions& options) {
  const auto alone = [&](std::size_t place) {
    const Experiment varied = withVariant(experiment, variants[place]);
    Trace trace;
    const RunOutcome outcome = recordAlone(varied, options, trace);
    visit(place, varied, outcome, trace);
  };
  // A visit may take longer than its run, so no thread is left idle for the sake of full lanes.
  const unsigned threads = threadCount(options.threads);
  const std::size_t size =
      std::min(recordedLanes(experiment, options), (variants.size() + threads - 1) / threads);
  if (size <= 1) {
    forEachInParallel(variants.size(), threads, alone);
    return;
  }
  const Clock clock = Clock::of(experiment);
  Groups groups(variants.size(), size);
  groups.runOnThreads(threads, [&] {
    BatchSamples recorded(experiment, clock);
    LaneRunner lanes(experiment, options, &recorded);
    const auto take = [&](std::size_t place, const RunOutcome& outcome, const Scorer& /*scorer*/,
                          std::size_t lane) {
      visit(place, withVariant(experiment, variants[place]), outcome, recorded.traceOf(lane));
    };
    while (const auto group = groups.next()) {
      const std::vector<std::size_t> left = lanes.run(variants, group->first, group->second, take);
      std::for_each(left.begin(), left.end(), alone);
    }
  });
}

}  // namespace twinbench

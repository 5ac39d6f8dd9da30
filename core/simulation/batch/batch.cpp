#include "core/simulation/batch/batch.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/base/parallel.h"
#include "core/simulation/channels.h"
#include "core/simulation/simulation.h"

namespace twinbench {
namespace {

// The memory for the lanes' samples: the max on all threads together, and the min for one thread.
constexpr std::size_t maxSampleBytes = 128'000'000;
constexpr std::size_t minThreadBytes = 24'000'000;
constexpr std::int64_t maxSliceTicks = 10'000;  // Between two reports of progress.

std::size_t lanesOf(const RunPlan& plan) {
  if (!stepsLimbs(plan.choice.kind)) {
    return 1;
  }
  // The experiment's own values may be ones that no variant keeps, and that do not fit together.
  Rig rig{.limbs = makeRunPlant(plan.values, plan.clock.step()).limbs()};
  for (const ActuatorParameters& actuator : plan.actuators) {
    rig.drives.emplace_back(actuator, JointState<double>{}, plan.clock.step());
  }
  return rigsPerEngine(rig, plan.path);
}

std::size_t recordedLanesOf(const RunPlan& plan, unsigned threads) {
  const auto samples =
      static_cast<std::size_t>(Recorder(plan.clock, plan.experiment.recordRate).totalSamples());
  const std::size_t bytes =
      samples * (recordedChannels(plan.experiment, plan.actuators).size() + 1) * sizeof(double);
  return std::clamp<std::size_t>(std::max(maxSampleBytes / threadCount(threads), minThreadBytes) / bytes, 1,
                                 lanesOf(plan));
}

/// Runs variants in groups, on threads.
class Batch {
 public:
  /// `take` is given a variant's index, and its finished run among a simulation's.
  struct Taker {
    std::function<void(std::size_t, Simulation&, std::size_t, const Trace&)> take;
    std::function<void(std::size_t, const InputError&)> refuse;
  };

  Batch(const Experiment& experiment, const std::vector<Variant>& variants, const BatchOptions& options,
        bool records, Taker taker)
      : plan_(std::make_shared<RunPlan>(experiment, EngineKind::Auto, options.vectorPath)),
        variants_(variants),
        options_(options),
        keeping_{records, records},
        taker_(std::move(taker)) {}

  void run() {
    // No thread is left idle for the sake of full lanes.
    const std::size_t threads = threadCount(options_.threads);
    const std::size_t lanes = holdsTraces() ? recordedLanesOf(*plan_, options_.threads) : lanesOf(*plan_);
    const std::size_t size = std::clamp<std::size_t>((variants_.size() + threads - 1) / threads, 1, lanes);
    std::atomic<std::size_t> next = 0;
    forEachInParallel(std::min(threads, variants_.size()), options_.threads, [&](std::size_t /*thread*/) {
      RunPreparer preparer(*plan_);
      std::vector<Trace> traces(size);
      for (std::size_t first = next.fetch_add(size); first < variants_.size(); first = next.fetch_add(size)) {
        runGroup(preparer, first, std::min(first + size, variants_.size()), traces);
      }
    });
  }

 private:
  [[nodiscard]] bool holdsTraces() const { return keeping_.samples && !options_.onChunk; }

  void runGroup(RunPreparer& preparer, std::size_t first, std::size_t end, std::vector<Trace>& traces) {
    std::vector<PreparedRun> runs;
    std::vector<std::size_t> places;
    for (std::size_t place = first; place < end; ++place) {
      try {
        if (std::optional<PreparedRun> run = preparer.prepare(variants_[place])) {
          runs.push_back(std::move(*run));
          places.push_back(place);
        } else {
          const Experiment varied = withVariant(plan_->experiment, variants_[place]);
          Simulation alone(varied, EngineKind::Auto, options_.vectorPath, keeping_);
          finish(alone, {place}, traces);
        }
      } catch (const InputError& error) {
        taker_.refuse(place, error);
        count(1);
      }
    }
    if (!runs.empty()) {
      Simulation together(plan_, std::move(runs), keeping_);
      finish(together, places, traces);
    }
  }

  /// `runs` more are done, or that fraction of one.
  void count(double runs) {
    if (options_.onProgress) {
      const std::scoped_lock lock(progressMutex_);
      done_ += runs;
      options_.onProgress(std::min(done_ / static_cast<double>(variants_.size()), 1.0));
    }
  }

  void finish(Simulation& simulation, const std::vector<std::size_t>& places, std::vector<Trace>& traces) {
    const std::size_t recorded = keeping_.samples ? places.size() : 0;
    for (std::size_t run = 0; run < recorded && holdsTraces(); ++run) {
      simulation.recorder(run).prepare(traces[run]);
    }
    const Clock& clock = simulation.clock();
    const std::int64_t slice =
        recorded > 0 ? simulation.recorder().ticksPerChunk() / std::ssize(places) + 1 : maxSliceTicks;
    const double runsPerTick =
        static_cast<double>(places.size()) / static_cast<double>(clock.last + 1 - clock.first);
    while (!simulation.finished()) {
      const std::int64_t from = simulation.tick();
      simulation.advance(std::min(slice, maxSliceTicks));
      for (std::size_t run = 0; run < recorded; ++run) {
        if (holdsTraces()) {
          simulation.recorder(run).appendTo(traces[run]);
        } else {
          options_.onChunk(places[run], simulation.recorder(run).takeChunk());
        }
      }
      const std::int64_t to = simulation.finished() ? clock.last + 1 : simulation.tick();
      count(runsPerTick * static_cast<double>(to - from));
    }
    for (std::size_t run = 0; run < places.size(); ++run) {
      taker_.take(places[run], simulation, run, traces[run]);
    }
  }

  std::shared_ptr<const RunPlan> plan_;
  const std::vector<Variant>& variants_;
  const BatchOptions& options_;
  Keeping keeping_;
  Taker taker_;
  std::mutex progressMutex_;
  double done_ = 0.0;
};

}  // namespace

std::vector<BatchResult> runBatch(const Experiment& experiment, const std::vector<Variant>& variants,
                                  const BatchOptions& options) {
  std::vector<BatchResult> results(variants.size());
  const auto take = [&](std::size_t place, const Simulation& simulation, std::size_t run,
                        const Trace& /*none*/) {
    RunOutcome outcome = simulation.outcome(run);
    const bool keeps = options.keepsErrors && outcome.failure.empty();
    results[place] = {std::move(outcome.failure), std::move(outcome.scores),
                      keeps ? simulation.scorer(run).errors() : std::vector<double>(),
                      beyond(experiment.warnings, std::move(outcome.warnings))};
  };
  const auto refuse = [&](std::size_t place, const InputError& error) { results[place] = {error.what()}; };
  Batch(experiment, variants, options, false, {take, refuse}).run();
  return results;
}

void recordBatch(const Experiment& experiment, const std::vector<Variant>& variants, const RunVisitor& visit,
                 const BatchOptions& options) {
  const auto take = [&](std::size_t place, const Simulation& simulation, std::size_t run,
                        const Trace& trace) {
    visit(place, withVariant(experiment, variants[place]), simulation.outcome(run), trace);
  };
  const auto refuse = [&](std::size_t place, const InputError& error) {
    visit(place, withVariant(experiment, variants[place]),
          {.status = RunStatus::Diverged, .failure = error.what()}, {});
  };
  Batch(experiment, variants, options, true, {take, refuse}).run();
}

std::size_t scoredLanes(const Experiment& experiment, const BatchOptions& options) {
  return lanesOf(RunPlan(experiment, EngineKind::Auto, options.vectorPath));
}

std::size_t recordedLanes(const Experiment& experiment, const BatchOptions& options) {
  return recordedLanesOf(RunPlan(experiment, EngineKind::Auto, options.vectorPath), options.threads);
}

}  // namespace twinbench

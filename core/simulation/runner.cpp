#include "core/simulation/runner.h"

#include <algorithm>
#include <chrono>

#include "core/simulation/run_control.h"
#include "core/simulation/simulation.h"

namespace twinbench {
namespace {

using WallClock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double maxBytesStreamed = 100e9;
constexpr double sliceSeconds = 0.02;  // Of wall time between two polls of the controls.
constexpr double firstSliceTicks = 100;
constexpr double maxSliceTicks = 1e6;
constexpr double maxSliceGrowth = 8;      // From one slice to the next.
constexpr double minSpentSeconds = 1e-6;  // So that a slice too quick to time divides by no zero.
constexpr std::chrono::milliseconds maxCatchUp{100};

/// Decides how many ticks to take at a time, and when the next of them are due.
class Pacer {
 public:
  explicit Pacer(double tickRate) : tickRate_(tickRate) {}

  [[nodiscard]] WallClock::time_point due() const { return due_; }

  [[nodiscard]] std::int64_t nextSlice(double speed) const {
    return std::max<std::int64_t>(1,
                                  std::llround(std::min(affordableTicks_, speed * sliceSeconds * tickRate_)));
  }

  void account(std::int64_t ticks, Seconds spent, double speed) {
    const auto count = static_cast<double>(ticks);
    affordableTicks_ = std::min(count * sliceSeconds / std::max(spent.count(), minSpentSeconds),
                                maxSliceGrowth * affordableTicks_);
    affordableTicks_ = std::clamp(affordableTicks_, 1.0, maxSliceTicks);
    due_ += std::chrono::duration_cast<WallClock::duration>(Seconds(count / tickRate_ / speed));
    // Time lost to a pause or a slow model is not made up in a rush.
    due_ = std::max(due_, WallClock::now() - maxCatchUp);
  }

 private:
  double tickRate_;
  double affordableTicks_ = firstSliceTicks;
  WallClock::time_point due_ = WallClock::now();
};

}  // namespace

RunOutcome runExperiment(const Experiment& experiment, const RunOptions& options) {
  Simulation simulation(experiment, options.engine, options.vectorPath);
  Recorder& recorder = simulation.recorder();
  const Clock& clock = simulation.clock();
  if (options.trace != nullptr) {
    recorder.prepare(*options.trace);
  } else if (options.onChunk) {
    recorder.requireAtMost(maxBytesStreamed);
  }

  Pacer pacer(clock.rate);
  Seconds working{};
  Seconds busy{};
  auto replay = options.replay.begin();
  while (!simulation.finished()) {
    const auto requests =
        options.control != nullptr ? options.control->waitUntil(pacer.due()) : RunControl::Requests{};
    if (requests.cancelled) {
      break;
    }
    for (const LiveEdit& edit : requests.edits) {
      simulation.edit(edit.joint, edit.path, edit.value);
    }
    for (; replay != options.replay.end() && replay->tick <= simulation.tick(); ++replay) {
      simulation.edit(replay->joint, replay->path, replay->value);
    }
    std::int64_t ticks = std::min(pacer.nextSlice(requests.speed), recorder.ticksPerChunk());
    if (replay != options.replay.end()) {
      ticks = std::min(ticks, replay->tick - simulation.tick());
    }

    const auto began = WallClock::now();
    simulation.advance(ticks);
    if (options.trace != nullptr && !options.onChunk) {
      recorder.appendTo(*options.trace);
    }
    const Trace& chunk = recorder.takeChunk();
    if (options.trace != nullptr && options.onChunk) {
      options.trace->append(chunk);
    }
    const Seconds spent = WallClock::now() - began;
    working += spent;
    pacer.account(ticks, spent, requests.speed);

    const std::int64_t done = simulation.tick() - clock.first;
    const double fraction = static_cast<double>(done) / static_cast<double>(clock.last + 1 - clock.first);
    if (options.onChunk) {
      options.onChunk(chunk, {fraction, clock.timeOf(done), working.count(), clock.step(),
                              recorder.totalSamples(), busy.count()});
    }
    if (options.onProgress) {
      options.onProgress(fraction);
    }
    busy += WallClock::now() - began;
  }
  RunOutcome outcome = simulation.outcome();
  outcome.wallSeconds = working.count();
  return outcome;
}

}  // namespace twinbench

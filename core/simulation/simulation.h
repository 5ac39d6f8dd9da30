#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/simulation/command_stream.h"
#include "core/simulation/run_observer.h"

namespace twinbench {

/// Runs an experiment, or several of its variants side by side. It lets an engine go from one tick that
/// matters to the next: where a command changes, or a sample is recorded, scored or checked.
///
/// Each run is a pure function of the experiment, its variant, the engine and the edits. It knows no thread
/// or wall clock, and neither the other runs nor how its ticks are divided among calls to `advance` change
/// anything. A sample at time t holds the state at t and what the firmware decided at t, which has not acted
/// yet.
class Simulation {
 public:
  /// One run. `experiment` must outlive this. Throws InputError.
  explicit Simulation(const Experiment& experiment, EngineKind engine = EngineKind::Auto,
                      VectorPath path = VectorPath::Widest, Keeping keeping = {});
  /// Several runs only if the plan's engine `stepsLimbs`.
  Simulation(const std::shared_ptr<const RunPlan>& plan, std::vector<PreparedRun> runs, Keeping keeping);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  [[nodiscard]] const Clock& clock() const { return plan_->clock; }
  /// The next tick to be sampled.
  [[nodiscard]] std::int64_t tick() const { return tick_; }
  [[nodiscard]] bool finished() const { return tick_ > clock().last || running_.empty(); }
  /// Holds the run's samples since it was last cleared.
  Recorder& recorder(std::size_t run = 0) { return observers_[run].recorder(); }
  [[nodiscard]] const Scorer& scorer(std::size_t run = 0) const { return observers_[run].scorer(); }

  /// Takes up to `ticks` ticks. It allocates room for their samples first, and nothing for each tick.
  void advance(std::int64_t ticks);

  /// A run that has not finished counts as cancelled.
  [[nodiscard]] RunOutcome outcome(std::size_t run = 0) const;

  // The rest is for a simulation of one run.

  /// Changes a parameter of the joint, or of a body, from the step that leads to the next tick, and logs
  /// that. A tick that has begun is ended first. Throws InputError.
  void edit(const std::string& joint, const std::string& path, double value);

  /// For a run that is steered from outside; see `CommandStream::send`. `time` is not before the next tick.
  void send(std::size_t joint, double time, const Command<double>& command);
  /// Takes the next tick's physics step but not its firmware, so that the state at that tick can be seen
  /// before its command is known. It changes no result.
  void beginTick();
  /// `present`, `presentLoadCells` and `pose` give the state after the last physics step. There are no load
  /// cells if no joint has one.
  [[nodiscard]] std::vector<Telemetry<double>> present();
  [[nodiscard]] std::vector<double> presentLoadCells();
  [[nodiscard]] std::span<const double> pose() { return engine_.mechanics().pose(0); }

 private:
  /// A joint's commands, for all the runs in which its bus is the same.
  struct Feed {
    std::size_t joint;
    CommandBus bus;
    CommandStream stream;
    std::vector<std::size_t> runs;
    std::vector<std::size_t> driveSlots;  ///< The joint's in those runs.
  };

  struct Failure {
    std::int64_t tick;
    std::string text;
  };

  Simulation(const std::shared_ptr<const RunPlan>& plan, Keeping keeping);
  void addFeeds();
  void feed();
  void begin();
  void advanceTo(std::int64_t stop);
  void retireRunaways(std::int64_t tick);
  void fail(const MujocoError& error);
  void observe(std::int64_t tick);
  void gather();
  void editActuator(std::size_t index, const std::string& path, double value);

  std::shared_ptr<const RunPlan> plan_;
  std::vector<PreparedRun> runs_;  ///< With their edits. Their rigs have moved to `rigs_`.
  std::vector<Rig> rigs_;
  Engine engine_;
  Keeping keeping_;
  LaneBuffer logRows_;
  TickLog log_;
  std::int64_t logged_ = 0;  ///< Ticks that are in the log.
  std::deque<RunObserver> observers_;
  std::vector<std::size_t> running_;  ///< The runs that have not failed.
  std::vector<std::optional<Failure>> failures_;
  std::vector<bool> cameToRest_;  ///< Empty unless they start at rest.
  std::vector<Feed> feeds_;
  std::int64_t tick_;
  std::int64_t nextCommand_;
  std::int64_t nextCheck_;
  std::int64_t nextObserved_;
  bool tickHasBegun_ = false;
  std::vector<LiveEdit> edits_;
};

}  // namespace twinbench

#pragma once

#include <optional>
#include <vector>

#include "core/mechanism/plant.h"
#include "core/simulation/joint_drive.h"
#include "core/simulation/recorder.h"
#include "core/simulation/scorer.h"

namespace twinbench {

/// The `exact` engine: the actuators, and a full MuJoCo step at every tick.
///
/// It is a pure function of the experiment and the edits. It knows no thread or wall clock, and how its ticks
/// are divided among calls to `advance` changes nothing. A sample at time t holds the state at t and what the
/// firmware decided at t, which has not acted yet.
class Simulation {
 public:
  /// `experiment` must outlive this. Throws InputError.
  explicit Simulation(const Experiment& experiment);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation() = default;

  [[nodiscard]] const Clock& clock() const { return clock_; }
  /// The next tick to be sampled.
  [[nodiscard]] std::int64_t tick() const { return tick_; }
  [[nodiscard]] bool finished() const { return tick_ > clock_.last || failure_; }
  [[nodiscard]] double traceBytes() const { return recorder_.totalBytes(); }

  /// Takes up to `ticks` ticks. It allocates room for their samples first, and nothing after that.
  void advance(std::int64_t ticks);

  /// The samples since the last call.
  Trace takeChunk() { return recorder_.takeChunk(); }

  /// Changes a parameter from the next tick on, and logs that. Throws InputError.
  void edit(const std::string& joint, const std::string& path, double value);

  /// A run that has not finished counts as cancelled.
  [[nodiscard]] RunOutcome outcome() const;

 private:
  void declareChannels();
  void applyFriction(std::size_t joint);
  void sample();
  void step();

  const Experiment& experiment_;
  Clock clock_;
  std::int64_t tick_;
  std::vector<JointDrive> drives_;
  Plant plant_;
  Scorer scorer_;
  Recorder recorder_;
  std::array<double, solverChannels.size()> solverLoad_{};
  std::vector<LiveEdit> edits_;
  std::optional<std::string> failure_;
};

}  // namespace twinbench

#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/actuator/engine_load.h"
#include "core/engine/engine.h"
#include "core/engine/joint_drive.h"
#include "core/mechanism/plant/plant.h"
#include "core/simulation/command_stream.h"
#include "core/simulation/drive_watch.h"
#include "core/simulation/engine_choice.h"
#include "core/simulation/recorder.h"
#include "core/simulation/scorer.h"
#include "core/simulation/tool_tracker.h"

namespace twinbench {

class Gatherer;
struct RunChannel;

/// The joint's actuator, with a kernel that takes the joint's disturbance and load. Throws InputError.
ActuatorParameters actuatorOf(const JointSetup& joint);
ActuatorParameters actuatorOf(const JointSetup& joint, const ParameterValues& values);

/// The experiment's mechanism, in its initial state and with its actuators' inertia and friction, as if every
/// drivetrain were rigid.
Plant makePlant(const Experiment& experiment, double step);
/// The plant for a run: as `makePlant`, but with `engineLoadOf` each actuator.
Plant makeRunPlant(const Experiment& experiment, double step);

/// What any run of the experiment would say of its model and its actuators' values.
Warnings setUpWarnings(const Experiment& experiment);

/// One run. It lets an engine go from one tick that matters to the next: where a command changes, or a sample
/// is recorded, scored or checked. If a fast engine meets a joint limit, `exact` goes on from there.
///
/// It is a pure function of the experiment, the engine and the edits. It knows no thread or wall clock, and
/// how its ticks are divided among calls to `advance` changes nothing. A sample at time t holds the state at
/// t and what the firmware decided at t, which has not acted yet.
class Simulation {
 public:
  /// `experiment` must outlive this. Throws InputError.
  explicit Simulation(const Experiment& experiment, EngineKind engine = EngineKind::Auto,
                      VectorPath path = VectorPath::Widest);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  [[nodiscard]] const Clock& clock() const { return clock_; }
  /// The next tick to be sampled.
  [[nodiscard]] std::int64_t tick() const { return tick_; }
  [[nodiscard]] bool finished() const { return tick_ > clock_.last || failure_; }
  /// Holds the samples since it was last cleared.
  Recorder& recorder() { return recorder_; }

  [[nodiscard]] const Scorer& scorer() const { return scorer_; }

  /// Before the first tick: the outcome is to have no `figures`, which saves a tenth of a fast run's time.
  void skipFigures() { gathers_ = false; }

  /// Takes up to `ticks` ticks. It allocates room for their samples first, and nothing for each tick.
  void advance(std::int64_t ticks);

  /// Changes a parameter of the joint, or of a body, from the step that leads to the next tick, and logs
  /// that. A tick that has begun is ended first. Throws InputError.
  void edit(const std::string& joint, const std::string& path, double value);

  /// For a run that is steered from outside; see `CommandStream::send`. `time` is not before the next tick.
  void send(std::size_t joint, double time, const Command<double>& command);
  /// Takes the next tick's physics step but not its firmware, so that the state at that tick can be seen
  /// before its command is known. It changes no result, and needs the `exact` engine.
  void beginTick();
  /// `present`, `presentLoadCells` and `pose` give the state after the last physics step. There are no load
  /// cells if no joint has one.
  [[nodiscard]] Telemetry<double> present(std::size_t joint) const;
  [[nodiscard]] std::vector<double> presentLoadCells();
  [[nodiscard]] std::span<const double> pose() const { return plant_.coordinates(); }

  /// A run that has not finished counts as cancelled.
  [[nodiscard]] RunOutcome outcome() const;

 private:
  [[nodiscard]] ActuatorParameters fittedActuator(std::size_t joint, const ParameterValues& values) const;
  [[nodiscard]] const double* sourceOf(const RunChannel& channel) const;
  void declareChannels();
  void begin();
  void advanceTo(std::int64_t stop);
  Engine& engine();
  void explainStop();
  void editActuator(std::size_t index, const std::string& path, double value);
  void observe(std::int64_t tick);

  const Experiment& experiment_;
  Clock clock_;
  std::int64_t tick_;
  EngineChoice choice_;
  VectorPath path_;
  Plant plant_;
  std::vector<double> inertias_;  ///< The joints' apparent inertias at the start.
  std::vector<JointDrive> drives_;
  std::vector<CommandStream> commands_;
  std::vector<DriveWatch> watches_;
  std::vector<ParameterValues> values_;  ///< Of each drive, with the edits.
  std::vector<Telemetry<double>> samples_;
  std::vector<double> loadCells_;  ///< Empty if no joint has one.
  double loopGap_ = 0.0;
  std::unique_ptr<Engine> engine_;  ///< Made when it is needed.
  bool handedOver_ = false;
  bool tickHasBegun_ = false;
  ParameterValues bodyValues_;  ///< With the edits.
  ScoreSheet sheet_;
  Scorer scorer_;
  bool gathers_ = true;
  std::unique_ptr<Gatherer> gatherer_;
  std::optional<bool> cameToRest_;  ///< Nothing unless it starts at rest.
  std::optional<ToolTracker> tracker_;
  Recorder recorder_;
  std::array<double, solverChannels.size()> solverLoad_{};
  std::vector<LiveEdit> edits_;
  std::optional<std::string> failure_;
};

}  // namespace twinbench

#pragma once

#include "core/live/channel_watch.h"
#include "core/live/persistence.h"
#include "core/live/resequencer.h"
#include "core/live/steered_run.h"

namespace twinbench {

/// All in s.
struct ShadowTimes {
  double wait = 0.05;    ///< How long to wait for messages that come out of order.
  double persist = 0.1;  ///< How long a residual must be beyond its band, or an actuator saturated.
  /// How long no alarm is raised, after the start or a gap that is longer than `persist`.
  double settle = 0.5;
  double timeout = 2;  ///< How long the shadow may be unable to watch, before that is an alarm.

  bool operator==(const ShadowTimes&) const = default;
};

/// Twin minus rig, on one channel.
struct Residual {
  std::size_t joint = 0;
  Signal signal = Signal::Position;
  std::string channel;
  std::string unit;
  double band = 0.0;  ///< 0 if it raises no alarm.
  Persistence beyond;
  ChannelWatch coverage;
  double latest = 0.0;
  double largest = 0.0;  ///< `largest`, `squares` and `samples` leave out the settling time.
  double squares = 0.0;
  std::int64_t samples = 0;
  std::int64_t alarms = 0;
  double heard = 0.0;      ///< When the rig last gave a value, or began.
  bool isMissing = false;  ///< The rig goes on without it.
};

/// The twin beside a rig. It gets the rig's commands and never its measurements, but for the state in which
/// it starts; so a residual is the error of a free-running prediction.
class ShadowTwin {
 public:
  /// `bands` has an entry for each joint.
  ShadowTwin(Experiment experiment, const std::vector<PerSignal<double>>& bands, ShadowTimes times,
             EventSink onEvent);

  /// Frames come in order of time. Returns the frame with the commands that are in force; nothing until every
  /// joint has had one. Throws InputError if the twin cannot take the rig's state.
  std::optional<Frame> take(const RigFrame& frame);

  /// The rig has rested, and the next frame begins anew: the twin takes its state, and the pause counts for
  /// nothing.
  void restart();
  /// The next frame follows a silence that has been reported already, and so raises no alarm for it.
  void suppressGapAlarm() { isGapAlarmSuppressed_ = true; }

  /// The twin's samples since the last call.
  Trace takeChunk();
  /// A channel that the rig does not measure has no samples.
  [[nodiscard]] const std::vector<Residual>& residuals() const { return residuals_; }
  /// The s that have gone by in settling after a start, which no rig can avoid.
  [[nodiscard]] double settlingTime() const { return starts_ * times_.settle; }
  /// The findings of the twin's runs so far.
  [[nodiscard]] Warnings warnings() const;
  /// The joints that have had no command yet.
  [[nodiscard]] std::vector<std::string> uncommanded() const;

 private:
  void start(double time);
  void stop();
  void bridge(const RigFrame& frame);
  std::optional<Frame> follow(const RigFrame& frame);
  void checkCoverage(const Frame& rig);
  [[nodiscard]] std::string whyUnwatched(const Residual& residual) const;
  void compare(const Frame& rig, const Frame& twin);

  Experiment experiment_;
  ShadowTimes times_;
  EventSink onEvent_;
  std::vector<Signal> commanded_;
  std::vector<Residual> residuals_;
  std::vector<JointSignals> latest_;
  std::unique_ptr<SteeredRun> run_;
  Trace samples_;
  Warnings earlier_;             ///< The findings of the last run that has ended.
  std::optional<double> ready_;  ///< When every joint first had a command.
  double last_ = 0.0;
  double quietUntil_ = 0.0;
  bool begins_ = true;  ///< The next frame is the first, or the first after a rest.
  bool isGapAlarmSuppressed_ = false;
  int starts_ = 0;
};

}  // namespace twinbench

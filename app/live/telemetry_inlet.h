#pragma once

#include "app/live/live.h"
#include "app/live/session_summary.h"
#include "app/live/telemetry_map.h"
#include "core/live/stream_watch.h"

namespace twinbench {

/// A shadow's end of the wire: datagrams in, the rig's frames out, and an alarm when those stop coming.
class TelemetryInlet {
 public:
  struct Sinks {
    EventSink onEvent;
    std::function<void(const Finding&)> note;
    std::function<void(const std::string&)> record;  ///< Each message's JSON.
  };

  /// `wire` must outlive this. Throws InputError.
  TelemetryInlet(const ExperimentBundle& bundle, Wire& wire, const LiveOptions& options, Sinks sinks);

  /// Waits for a datagram for `wait` s, and then takes those that are there for at most `turn` s.
  void listen(double wait, double turn);

  struct Next {
    RigFrame frame;
    bool resumes = false;  ///< The rig was done, and has begun again.
  };
  /// The next frame that has waited for stragglers; with `all`, whether it has or not.
  std::optional<Next> next(bool all);

  /// Reports what has changed. `isBusy` if the twin has left frames waiting. Returns whether it raised an
  /// alarm.
  bool check(bool isBusy);

  /// The time of the last frame.
  [[nodiscard]] double time() const { return time_; }
  /// The time of the last frame, carried on by the wall clock while the rig's clock gives no time.
  [[nodiscard]] double elapsed() const;
  /// For how long there has been a rig to watch.
  [[nodiscard]] double span() const { return stream_.span(checked_); }
  /// Messages began to come over a timeout ago.
  [[nodiscard]] bool hasHeardForTimeout() const { return checked_ > firstHeard_ + timeout_; }
  [[nodiscard]] bool hasSamples() const { return std::isfinite(lastSample_); }
  [[nodiscard]] bool isDone() const { return stream_.isDone(); }
  [[nodiscard]] bool isStalled() const { return stream_.isStalled(); }
  /// Where its telemetry comes from.
  [[nodiscard]] const std::optional<Endpoint>& rig() const { return rig_; }
  [[nodiscard]] const TelemetryMap& map() const { return map_; }
  [[nodiscard]] Mailbox& mailbox() { return mailbox_; }

  /// The tables of its timing and of its counts, which come after `counts`.
  void addTo(StudyResult& result, std::vector<NamedCount> counts) const;
  [[nodiscard]] Warnings findings() const;

 private:
  std::optional<Refusal> take(const Message& message);
  [[nodiscard]] std::string_view whyStalled(bool isBusy) const;

  Wire& wire_;
  Sinks sinks_;
  double timeout_;
  Mailbox mailbox_;
  TelemetryMap map_;
  Resequencer order_;
  StreamWatch stream_;
  std::optional<Endpoint> rig_;
  double time_ = 0.0;
  double checked_ = 0.0;  ///< With `firstHeard_`, `lastDatagram_` and `lastSample_`: wall-clock times.
  double firstHeard_ = unlimited;
  double lastDatagram_ = -unlimited;
  double lastSample_ = -unlimited;
  bool wasDone_ = false;
};

}  // namespace twinbench

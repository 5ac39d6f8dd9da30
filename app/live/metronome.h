#pragma once

#include "core/live/live_event.h"
#include "core/live/spread.h"
#include "storage/wire/mailbox.h"

namespace twinbench {

/// Keeps a loop to the wall clock, and logs every period that misses its end.
class Metronome {
 public:
  /// The first period begins now. `wire` must outlive this.
  Metronome(Wire& wire, double rate, EventSink onEvent);

  /// Serves the mailbox until the next period begins, but no longer than a stop should wait. Returns whether
  /// it has begun.
  bool awaitPeriod(Mailbox& mailbox, const Mailbox::Handler& handle);
  /// Call it when the period's work is done.
  void endPeriod();

  /// How late each period began, and how long its work took.
  [[nodiscard]] const Spread& jitter() const { return jitter_; }
  [[nodiscard]] const Spread& work() const { return work_; }

 private:
  [[nodiscard]] double simulated() const { return static_cast<double>(periods_) / rate_; }

  Wire& wire_;
  double rate_;
  EventSink onEvent_;
  double origin_;
  double began_ = 0.0;
  std::int64_t periods_ = 0;
  Spread jitter_;
  Spread work_;
};

/// s for which a loop may wait before it checks whether it is to end.
inline constexpr double maxPollWait = 0.02;

}  // namespace twinbench

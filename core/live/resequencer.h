#pragma once

#include <deque>
#include <map>
#include <optional>

#include "core/live/joint_signals.h"
#include "core/live/live_event.h"
#include "core/live/spread.h"

namespace twinbench {

/// One instant of a rig.
struct RigFrame : Frame {
  double planTime = noValue;  ///< s into its trajectory, if it says so.
  double gap = 0.0;           ///< s since the frame before, if some are missing between the two.
  double arrived = 0.0;       ///< When its first message did.
};

/// Puts a rig's messages in the order of their own stamps, counted in s from the first. The twin then runs on
/// the rig's clock, so that neither the clocks' offset nor the network's delay reaches a residual. Times of
/// arrival are in s, on any steady clock.
class Resequencer {
 public:
  struct Counts {
    std::int64_t reordered = 0;
    std::int64_t late = 0;      ///< They came after a later one had been passed on.
    std::int64_t offClock = 0;  ///< Their stamps did not fit the others'.
    std::int64_t lost = 0;      ///< Estimated from the gaps.
    std::int64_t gaps = 0;
    Spread delay;  ///< Beyond that of the quickest message.
  };

  /// Each message waits for `wait` s, in case an earlier one is still on its way.
  Resequencer(double wait, EventSink tell) : wait_(wait), tell_(std::move(tell)) {}

  /// `unit` is the stamp's, in s. If it is 0, it is found from the pace of the first messages, as s, ms, µs
  /// or ns.
  void add(long double stamp, double unit, double arrived, RigFrame frame);

  /// The next frame that has waited long enough. With `unlimited` for `now`, none waits.
  std::optional<RigFrame> next(double now);

  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  struct Arrival {
    long double stamp = 0;
    double arrived = 0.0;
    RigFrame frame;
    bool isLate = false;  ///< Of a stray: it is behind the clock, and not wild.
  };

  void calibrate();
  void place(Arrival arrival);
  [[nodiscard]] bool fits(const Arrival& arrival, long double stamp, double arrived) const;
  [[nodiscard]] double timeOf(const Arrival& arrival) const;
  void keepStray(Arrival arrival);
  void adoptStrays();
  void enqueue(Arrival arrival);
  double gapBefore(double time);

  double wait_;
  EventSink tell_;
  Counts counts_;
  double unit_ = 0.0;
  std::vector<Arrival> first_;   ///< Until the clock is known.
  std::vector<Arrival> strays_;  ///< The latest that were late or off the clock, but agree with each other.
  std::optional<long double> origin_;
  long double newestStamp_ = 0;
  double newestArrival_ = 0.0;
  double minLag_ = unlimited;  ///< Of arrival behind the rig's time.
  std::map<double, Arrival> waiting_;
  std::optional<double> zero_;  ///< The first frame's key in `waiting_`.
  double passed_ = -unlimited;  ///< The last one's.
  std::deque<double> intervals_;
};

}  // namespace twinbench

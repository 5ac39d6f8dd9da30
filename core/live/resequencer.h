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
  double arrived = 0.0;       ///< When its first message arrived.
};

/// Puts a rig's messages in the order of their own stamps, counted in s from the first. The twin then runs on
/// the rig's clock, so that neither the clocks' offset nor the network's delay reaches a residual. Times of
/// arrival are in s, on any steady clock.
class Resequencer {
 public:
  struct Counts {
    std::int64_t reordered = 0;
    std::int64_t late = 0;      ///< Messages that came after a later one had been passed on.
    std::int64_t offClock = 0;  ///< Messages whose stamps did not fit the others'.
    std::int64_t lost = 0;      ///< Estimated from the gaps.
    std::int64_t gaps = 0;
    Spread delay;  ///< Beyond that of the quickest message.
  };

  /// Each message waits for `wait` s, in case an earlier one is still on its way.
  Resequencer(double wait, EventSink onEvent) : wait_(wait), onEvent_(std::move(onEvent)) {}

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
    bool isLate = false;  ///< For an outlier: its stamp is plausible, but has been passed already.
  };

  void calibrate();
  void place(Arrival arrival);
  [[nodiscard]] bool fits(const Arrival& arrival, long double stamp, double arrived) const;
  [[nodiscard]] double timeOf(const Arrival& arrival) const;
  void keepOutlier(Arrival arrival);
  void adoptOutliers();
  void enqueue(Arrival arrival);
  double gapBefore(double time);

  double wait_;
  EventSink onEvent_;
  Counts counts_;
  double unit_ = 0.0;
  std::vector<Arrival> first_;     ///< Until the clock is known.
  std::vector<Arrival> outliers_;  ///< The latest that were late or off the clock, but agree with each other.
  std::optional<long double> origin_;
  long double newestStamp_ = 0;
  double newestArrival_ = 0.0;
  double minLag_ = unlimited;  ///< The smallest lag of an arrival behind the rig's time.
  std::map<double, Arrival> waiting_;
  std::optional<double> zero_;  ///< The first frame's key in `waiting_`.
  double passed_ = -unlimited;  ///< The key of the last frame that was passed on.
  std::deque<double> intervals_;
};

}  // namespace twinbench

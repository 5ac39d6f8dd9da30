#include "core/live/resequencer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace twinbench {
namespace {

// The thresholds are heuristics of this project.
constexpr double calibration = 0.2;     // s
constexpr double maxCalibration = 0.8;  // s, for a slow rig.
/// s for which late messages may come in a row on a clock that is sound.
constexpr double stragglerTime = 0.15;
constexpr double stampTolerance = 2;  // s by which a stamp may deviate from the others.
constexpr double maxDrift = 5e-4;     // Of one clock against the other.
constexpr std::size_t maxWaiting = 4096;
constexpr std::size_t minOutliersForJump = 5;
constexpr std::size_t intervalsKept = 64;
constexpr std::size_t minForQuartiles = 4;  // Messages, or intervals.
constexpr double gapPeriods = 1.75;         // A longer interval, in periods, is a gap.
constexpr double minJumpInterval = 1e-4;    // s, so that time moves on across a jump of the clock.

template <class Value>
Value quantileOf(std::vector<Value> values, double probability) {
  const auto at =
      values.begin() + static_cast<std::ptrdiff_t>(probability * static_cast<double>(values.size()));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

}  // namespace

void Resequencer::add(long double stamp, double unit, double arrived, RigFrame frame) {
  if (origin_) {
    place({stamp, arrived, std::move(frame)});
    return;
  }
  unit_ = unit;
  first_.push_back({stamp, arrived, std::move(frame)});
  if (first_.size() == maxWaiting ||
      arrived - first_.front().arrived >= (first_.size() >= minForQuartiles ? calibration : maxCalibration)) {
    calibrate();
  }
}

/// Finds the stamps' unit and origin from their quartiles, so that one outlier changes nothing.
void Resequencer::calibrate() {
  std::vector<long double> stamps(first_.size());
  std::transform(first_.begin(), first_.end(), stamps.begin(), std::mem_fn(&Arrival::stamp));
  const Arrival& early = first_[first_.size() / 4];
  if (unit_ == 0) {
    const double elapsed = std::max(first_.back().arrived - first_.front().arrived, calibration) / 2;
    const auto pace = static_cast<double>(quantileOf(stamps, 0.75) - quantileOf(stamps, 0.25)) / elapsed;
    const auto power =
        static_cast<std::size_t>(std::clamp(std::round(std::log10(std::max(pace, 1.0)) / 3), 0.0, 3.0));
    unit_ = std::array{1.0, 1e-3, 1e-6, 1e-9}.at(power);
    if (power > 0) {
      onEvent_({0, LiveEvent::Kind::Note,
                fmt::format("Going by their pace, the rig's stamps are in {}.",
                            std::array{"s", "ms", "µs", "ns"}.at(power))});
    }
  }
  origin_ = newestStamp_ = quantileOf(stamps, 0.25);
  newestArrival_ = early.arrived;
  for (Arrival& arrival : std::exchange(first_, {})) {
    place(std::move(arrival));
  }
}

/// A stamp cannot be much further on than the time that has passed, and is seldom far back.
bool Resequencer::fits(const Arrival& arrival, long double stamp, double arrived) const {
  const long double ahead = (arrival.stamp - stamp) * unit_;
  return ahead >= -stampTolerance && ahead <= std::max(arrival.arrived - arrived, 0.0) + stampTolerance;
}

double Resequencer::timeOf(const Arrival& arrival) const {
  return static_cast<double>((arrival.stamp - *origin_) * unit_);
}

void Resequencer::place(Arrival arrival) {
  const bool isOffClock = !fits(arrival, newestStamp_, newestArrival_);
  if (!isOffClock && timeOf(arrival) > passed_) {
    outliers_.clear();
    enqueue(std::move(arrival));
    return;
  }
  arrival.isLate = !isOffClock;
  if (isOffClock) {
    ++counts_.offClock;
  } else {
    ++counts_.late;
  }
  keepOutlier(std::move(arrival));
  const Arrival& first = outliers_.front();
  const Arrival& last = outliers_.back();
  if (outliers_.size() >= minOutliersForJump && last.stamp > first.stamp &&
      (!first.isLate || last.arrived - first.arrived >= stragglerTime)) {
    adoptOutliers();
  }
}

/// The outliers of a frozen clock are dropped, so that a new clock starts where it begins to move.
void Resequencer::keepOutlier(Arrival arrival) {
  if (!outliers_.empty() &&
      (outliers_.size() == maxWaiting || !fits(arrival, outliers_.back().stamp, outliers_.back().arrived) ||
       (arrival.stamp <= outliers_.front().stamp &&
        arrival.arrived - outliers_.front().arrived > stragglerTime / 2))) {
    outliers_.clear();
  }
  outliers_.push_back(std::move(arrival));
}

/// The clock has been set, has restarted or has wrapped. The time goes on by what passed meanwhile.
void Resequencer::adoptOutliers() {
  const long double expected =
      newestStamp_ + std::max(outliers_.front().arrived - newestArrival_, minJumpInterval) / unit_;
  const long double jump = outliers_.front().stamp - expected;
  onEvent_({static_cast<double>((expected - *origin_) * unit_) - zero_.value_or(0), LiveEvent::Kind::Note,
            fmt::format("The rig's clock jumped by {:+.6g} s. The twin's goes on.",
                        static_cast<double>(jump * unit_))});
  *origin_ += jump;
  newestStamp_ += jump;
  for (Arrival& outlier : std::exchange(outliers_, {})) {
    if (outlier.isLate) {
      --counts_.late;
    } else {
      --counts_.offClock;
    }
    enqueue(std::move(outlier));
  }
}

void Resequencer::enqueue(Arrival arrival) {
  const double time = timeOf(arrival);
  const double lag = arrival.arrived - time;
  minLag_ = std::min(lag, minLag_ + maxDrift * std::max(arrival.arrived - newestArrival_, 0.0));
  counts_.delay.add(lag - minLag_);
  if (time <= passed_ || waiting_.size() >= 2 * maxWaiting) {
    ++counts_.late;
    return;
  }
  if (!waiting_.empty() && time < waiting_.rbegin()->first) {
    ++counts_.reordered;
  }
  if (arrival.stamp > newestStamp_) {
    newestStamp_ = arrival.stamp;
    newestArrival_ = arrival.arrived;
  }
  // Messages of one instant, such as one from each drive, make one frame.
  if (const auto same = waiting_.find(time); same != waiting_.end()) {
    for (std::size_t joint = 0; joint < arrival.frame.joints.size(); ++joint) {
      same->second.frame.joints[joint].update(arrival.frame.joints[joint]);
    }
  } else {
    waiting_.emplace(time, std::move(arrival));
  }
}

std::optional<RigFrame> Resequencer::next(double now) {
  if (!origin_ && !first_.empty() && std::isinf(now)) {
    calibrate();
  }
  if (waiting_.empty() || (now < waiting_.begin()->second.arrived + wait_ && waiting_.size() < maxWaiting)) {
    return std::nullopt;
  }
  auto entry = waiting_.extract(waiting_.begin());
  RigFrame frame = std::move(entry.mapped().frame);
  frame.arrived = entry.mapped().arrived;
  frame.gap = zero_ ? gapBefore(entry.key()) : 0.0;
  zero_ = zero_.value_or(entry.key());
  passed_ = entry.key();
  frame.time = passed_ - *zero_;
  return frame;
}

/// The period is the upper quartile of the recent intervals, since a rig may send in bursts.
double Resequencer::gapBefore(double time) {
  const double interval = time - passed_;
  const double period = intervals_.size() < minForQuartiles
                            ? unlimited
                            : quantileOf(std::vector(intervals_.begin(), intervals_.end()), 0.75);
  intervals_.push_back(interval);
  if (intervals_.size() > intervalsKept) {
    intervals_.pop_front();
  }
  if (interval <= gapPeriods * period) {
    return 0;
  }
  ++counts_.gaps;
  counts_.lost += std::llround(interval / period) - 1;
  return interval;
}

}  // namespace twinbench

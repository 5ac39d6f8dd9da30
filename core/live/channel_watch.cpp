#include "core/live/channel_watch.h"

#include <algorithm>
#include <utility>

#include "core/analysis/prediction_error.h"

namespace twinbench {
namespace {

constexpr double drainRate = 0.25;  // s of unwatched time that a watched second cancels. A heuristic.
/// An interval that is longer by more than this factor lacks a value.
constexpr double maxIntervalRatio = 1.75;

}  // namespace

void ChannelWatch::beginAt(double time) {
  last_ = time;
  hasSettled_ = false;
}

void ChannelWatch::noteSettling(double time) {
  hasSettled_ = hasSettled_ || time > last_;
}

void ChannelWatch::noteComparison(double time) {
  const double interval = std::max(time - std::exchange(last_, time), 0.0);
  if (std::exchange(hasSettled_, false)) {
    unwatched_ += interval;
    return;
  }
  if (interval <= std::max(persist_, std::min(maxIntervalRatio * std::ranges::max(intervals_), timeout_)) +
                      timeTolerance) {
    watched_ += interval;
    unwatched_ = std::max(unwatched_ - (isBlind_ ? 1.0 : drainRate) * interval, 0.0);
  } else if (count_ >= 2) {  // Until then the sensor's rate is unknown.
    unwatched_ += interval;
  }
  intervals_.at(count_++ % intervals_.size()) = interval;
}

bool ChannelWatch::changesAt(double time) {
  unwatched_ = std::min(unwatched_, timeout_);
  const double level = unwatched_ + std::max(time - last_, 0.0);
  const bool isBlind = level >= (isBlind_ ? timeout_ / 2 : timeout_);
  return std::exchange(isBlind_, isBlind) != isBlind;
}

}  // namespace twinbench

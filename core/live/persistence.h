#pragma once

#include <algorithm>

#include "core/analysis/prediction_error.h"

namespace twinbench {

/// A debounce: tells a condition that lasts from one that flickers. A timer runs up while the condition holds
/// and down while it does not, so that neither a spike nor a residual's crossing of zero decides.
class Persistence {
 public:
  enum class Change { None, Raised, Cleared };

  /// `duration` is in s, and above 0.
  explicit Persistence(double duration) : duration_(duration) {}

  /// `time` never decreases. One sample counts for at most half the duration, however long it was in coming.
  Change observe(double time, bool holds) {
    const double step = seen_ ? std::min(time - last_, duration_ / 2) : 0.0;
    if (timer_ == 0) {
      since_ = time;
    }
    timer_ = std::clamp(timer_ + (holds ? step : -step), 0.0, duration_);
    last_ = time;
    seen_ = true;
    if (raised_ ? timer_ > timeTolerance : timer_ < duration_ - timeTolerance) {
      return Change::None;
    }
    raised_ = !raised_;
    return raised_ ? Change::Raised : Change::Cleared;
  }

  [[nodiscard]] bool isRaised() const { return raised_; }
  /// When the condition began to hold.
  [[nodiscard]] double since() const { return since_; }

 private:
  double duration_;
  double timer_ = 0.0;
  double last_ = 0.0;
  double since_ = 0.0;
  bool seen_ = false;
  bool raised_ = false;
};

}  // namespace twinbench

#pragma once

#include <cstddef>

#include "core/base/quantity.h"
#include "core/base/series.h"

namespace twinbench {

/// What is streamed to one joint. No value is missing. An empty signal is zero, and an empty `enable` is on.
struct Reference {
  PerQuantity<Series> series;
  Series enable;
};

/// Plays a series forwards in time, holding each sample until the next, and the first until it is due.
class HeldSignal {
 public:
  /// `series` must outlive this.
  HeldSignal(const Series& series, double ifEmpty)
      : series_(&series), value_(series.empty() ? ifEmpty : series.value.front()) {}

  /// The last sample before `time`, which never decreases from call to call.
  double before(double time) {
    while (next_ < series_->size() && series_->time[next_] < time) {
      value_ = series_->value[next_++];
    }
    return value_;
  }

 private:
  const Series* series_;
  std::size_t next_ = 0;
  double value_;
};

}  // namespace twinbench

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/simulation/experiment.h"

namespace twinbench {

/// A run counts integer ticks, each one physics step long, from time zero.
struct Clock {
  double rate = 0.0;  ///< Ticks per second.
  std::int64_t first = 0;
  std::int64_t last = 0;

  /// The longest step that is within the experiment's limit and divides every firmware's period. At a long
  /// step, loops that run at least four times within it do not count; see `Timing`. Throws InputError if
  /// there is none.
  static Clock of(const Experiment& experiment);

  [[nodiscard]] double step() const { return 1 / rate; }
  [[nodiscard]] double timeOf(std::int64_t tick) const { return static_cast<double>(tick) / rate; }
  /// The first tick that is not before `time`, or the one after the last.
  [[nodiscard]] std::int64_t tickFrom(double time) const {
    return static_cast<std::int64_t>(
        std::ceil(std::fmin((time - timeTolerance) * rate, static_cast<double>(last + 1))));
  }
  /// The ticks in about 10 ms. A run checks its drives this often, whatever it records.
  [[nodiscard]] std::int64_t ticksPerCheck() const {
    return static_cast<std::int64_t>(std::ceil(rate / 100));
  }
  /// The first tick from `tick` on that ends a span of `ticksPerCheck`, or the run. Commands mostly change
  /// just after.
  [[nodiscard]] std::int64_t nextCheck(std::int64_t tick) const {
    return std::min(tick + ticksPerCheck() - 1 - (tick - first) % ticksPerCheck(), last);
  }
};

}  // namespace twinbench

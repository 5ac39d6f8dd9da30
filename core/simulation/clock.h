#pragma once

#include <cstdint>

#include "core/simulation/experiment.h"

namespace twinbench {

/// A run counts integer ticks, each one physics step long, from time zero.
struct Clock {
  double rate = 0.0;  ///< Ticks per second.
  std::int64_t first = 0;
  std::int64_t last = 0;

  /// The longest step that is within the experiment's limit and divides every firmware's period.
  /// Throws InputError if there is none.
  static Clock of(const Experiment& experiment);

  [[nodiscard]] double step() const { return 1 / rate; }
  [[nodiscard]] double timeOf(std::int64_t tick) const { return static_cast<double>(tick) / rate; }
};

}  // namespace twinbench

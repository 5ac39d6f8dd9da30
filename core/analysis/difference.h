#pragma once

#include <string>

#include "core/base/trace.h"

namespace twinbench {

struct TraceDifference {
  bool identical = true;  ///< The same number of samples, and in each the same bits.
  double largest = 0.0;   ///< Over the samples that both have, in the unit of `channel`.
  std::string channel;    ///< Where the largest is; empty if those samples are all equal.
  double position = 0.0;  ///< The largest in any joint's position, in rad or m.

  /// Takes in the difference of a later part of the same two traces.
  void add(const TraceDifference& later);
};

/// Compares each channel of `original` with the channel of the same name in `repeat`, which may have more.
TraceDifference compareTraces(const Trace& original, const Trace& repeat);

}  // namespace twinbench

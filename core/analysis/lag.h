#pragma once

#include "core/base/error.h"
#include "core/base/series.h"

namespace twinbench {

struct LagEstimate {
  double lag = 0.0;          ///< s; positive when the second signal is the later one.
  double correlation = 0.0;  ///< Between the overlapping parts at that lag, from -1 to 1.
  Warnings warnings;         ///< Why the lag may be wrong.
};

/// The shift with the largest normalised cross-covariance, to a fraction of a sample, among those that
/// overlap half of the shorter signal. Of shifts that fit equally well, it takes the smallest. Gain and
/// offset do not matter. Throws InputError if a signal is too short or too plain to have a lag.
LagEstimate estimateLag(const Series& first, const Series& second);

}  // namespace twinbench

#pragma once

#include "core/analysis/prediction_error.h"

namespace twinbench {

/// Below this fraction, a recording does not represent a span. Heuristic.
inline constexpr double minCoverage = 0.8;

/// The fraction of `span`, which is finite, that the series' values cover. Two neighbours cover the time
/// between them if it is at most three usual (median) intervals; of a longer gap, and at either end, one
/// usual interval counts. Where values are missing, that interval is at most the rows' own, 0.1 s or a
/// hundredth of the span, whichever is longest. So a slow log, or a slow channel in a fast table, is whole,
/// and ten values in 801 rows are not.
double coverageOf(const Series& series, const TimeWindow& span);

}  // namespace twinbench

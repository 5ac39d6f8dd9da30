#include "core/analysis/coverage.h"

#include <algorithm>
#include <cmath>

namespace twinbench {
namespace {

// Heuristics; see `coverageOf`.
constexpr double gapInIntervals = 3;         // A longer interval is a gap.
constexpr double slowChannelInterval = 0.1;  // s
constexpr double slowChannelSamples = 100;   // In the span.

/// The intervals between distinct times.
std::vector<double> intervalsOf(const std::vector<double>& times) {
  std::vector<double> intervals;
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (times[i] > times[i - 1]) {
      intervals.push_back(times[i] - times[i - 1]);
    }
  }
  return intervals;
}

/// The lower of the middle two; 0 if there is none.
double medianOf(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return values.empty() ? 0.0 : *middle;
}

}  // namespace

double coverageOf(const Series& series, const TimeWindow& span) {
  std::vector<double> rows;
  std::vector<double> times;  // The rows that have a value.
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (span.contains(series.time[i])) {
      rows.push_back(series.time[i]);
      if (!std::isnan(series.value[i])) {
        times.push_back(series.time[i]);
      }
    }
  }
  const double length = span.to - span.from;
  if (times.empty() || length <= timeTolerance) {
    return times.empty() ? 0.0 : 1.0;
  }
  const std::vector<double> intervals = intervalsOf(times);
  const double own = medianOf(intervals);
  const double usual = rows.size() == times.size()
                           ? own
                           : std::min(own, std::max({medianOf(intervalsOf(rows)), slowChannelInterval,
                                                     length / slowChannelSamples}));
  double uncovered = 0.0;
  for (const double interval : intervals) {
    if (interval > gapInIntervals * usual + timeTolerance) {
      uncovered += interval - usual;
    }
  }
  for (const double edge : {times.front() - span.from, span.to - times.back()}) {
    if (edge > usual + timeTolerance) {
      uncovered += edge - usual;
    }
  }
  return 1 - uncovered / length;
}

}  // namespace twinbench

#pragma once

// Segments as points on a plot: the start, then each segment's end. A wave's point stands at its crest.

#include <optional>

#include "core/trajectory/segments.h"

namespace twinbench {

/// What points snap to. Without a step, a number keeps four digits.
struct Grid {
  std::optional<double> time;
  std::optional<double> value;
};

Series pointsOf(const Segments& segments);

/// Later segments keep their durations. A point stays after the one before it.
void movePoint(Segments& segments, std::size_t point, double time, double value, const Grid& grid);

/// A minimum-jerk move to the new point, which takes its time from any segment that was there. Throws
/// InputError if a point is at that time already.
void insertPoint(Segments& segments, double time, double value, const Grid& grid);

}  // namespace twinbench

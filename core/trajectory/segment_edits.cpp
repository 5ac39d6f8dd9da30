#include "core/trajectory/segment_edits.h"

#include <fmt/core.h>

#include <cmath>

#include "core/base/error.h"
#include "core/base/figures.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr double minSegmentDuration = 1e-3;  // s

double snapped(double number, std::optional<double> step) {
  return step ? roundToDigits(std::round(number / *step) * *step, 12) : roundToDigits(number, 4);
}

}  // namespace

Series pointsOf(const Segments& segments) {
  const SegmentCurve curve(segments);
  Series points{{0.0}, {segments.from}};
  for (const Segment& segment : segments.segments) {
    const std::size_t next = points.size();
    points.append(curve.startOf(next),
                  curve.levelBefore(next) + (segment.isWave() ? segment.amplitude : 0.0));
  }
  return points;
}

void movePoint(Segments& segments, std::size_t point, double time, double value, const Grid& grid) {
  if (point == 0) {
    segments.from = snapped(value, grid.value);
    return;
  }
  const SegmentCurve curve(segments);
  Segment& segment = segments.segments.at(point - 1);
  if (const double duration = snapped(time, grid.time) - curve.startOf(point - 1);
      duration > minSegmentDuration) {
    segment.duration = roundToDigits(duration, 10);
  }
  if (segment.isWave()) {
    segment.amplitude = snapped(value - curve.levelBefore(point - 1), grid.value);
  } else {
    segment.to = snapped(value, grid.value);
  }
}

void insertPoint(Segments& segments, double time, double value, const Grid& grid) {
  const SegmentCurve curve(segments);
  const double at = snapped(time, grid.time);
  std::size_t index = 0;
  while (index < segments.segments.size() && curve.startOf(index + 1) < at + minSegmentDuration) {
    ++index;
  }
  const double duration = roundToDigits(at - curve.startOf(index), 10);
  if (duration < minSegmentDuration) {
    throw InputError("There is a point at that time already. Drag that one.");
  }
  if (index < segments.segments.size()) {
    segments.segments[index].duration = roundToDigits(segments.segments[index].duration - duration, 10);
  }
  segments.segments.insert(segments.segments.begin() + static_cast<std::ptrdiff_t>(index),
                           {SegmentKind::MinimumJerk, duration, snapped(value, grid.value)});
}

}  // namespace twinbench

// Faults of a tracker's log that would otherwise pass for the robot's.

#include <fmt/core.h>

#include <algorithm>

#include "core/accuracy/crossings.h"
#include "core/accuracy/figure_sink.h"
#include "core/base/parameter.h"

namespace twinbench {
namespace {

// Heuristics: an outlier is `minOutlier` plus `outlierFactor` times the usual distance away.
constexpr double outlierFactor = 20;
constexpr double minOutlier = 2e-3;  // m

constexpr double intervalsPerGap = 5;  // Heuristic: more median intervals than this are a gap in the log.

double medianOf(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// Reports a cycle's first fault.
void checkCycle(const Traversal& cycle, std::size_t number, const FigureSink& sink) {
  const std::vector<Vector3>& points = cycle.position;
  const double maxInterval = maxSampleIntervalIn(cycle);
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double jump = distance(points[i - 1], points[i]);
    if (i + 1 < points.size() && jump > minOutlier + outlierFactor * distance(points[i - 1], points[i + 1])) {
      sink.fail(
          fmt::format("cycle {} has a stray sample, number {} at {}. If the tracker lost its target there, "
                      "delete that row",
                      number, i + 1, formatPoint(points[i])));
      return;
    }
    if (!cycle.time.empty() && cycle.time[i] - cycle.time[i - 1] > maxInterval && jump > minOutlier) {
      sink.warn(
          fmt::format("cycle {} has no samples from {:g} to {:g} s, so nothing is known of the path there",
                      number, cycle.time[i - 1], cycle.time[i]));
      return;
    }
  }
}

}  // namespace

double maxSampleIntervalIn(const Traversal& cycle) {
  std::vector<double> steps{0.0};
  for (std::size_t i = 1; i < cycle.time.size(); ++i) {
    steps.push_back(cycle.time[i] - cycle.time[i - 1]);
  }
  const double usual = medianOf(steps);
  return usual > 0 ? intervalsPerGap * usual : unlimited;
}

void warnOfOutliers(const PoseRecord& record, const FigureSink& sink) {
  Vector3 middle;
  std::vector<double> values(record.visits.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::transform(record.visits.begin(), record.visits.end(), values.begin(),
                   [&](const PoseVisit& visit) { return visit.attained.position[axis]; });
    middle[axis] = medianOf(values);
  }
  std::transform(record.visits.begin(), record.visits.end(), values.begin(),
                 [&](const PoseVisit& visit) { return distance(middle, visit.attained.position); });
  const auto farthest = std::max_element(values.begin(), values.end());
  if (*farthest > minOutlier + outlierFactor * medianOf(values)) {
    sink.fail(
        fmt::format("visit {} is {:.4g} mm from the others, and counts. If the tracker lost its target "
                    "there, delete that row",
                    farthest - values.begin() + 1, 1e3 * *farthest));
  }
}

void warnOfOutliers(const PathRecord& record, const FigureSink& sink) {
  for (std::size_t cycle = 0; cycle < record.cycles.size(); ++cycle) {
    checkCycle(record.cycles[cycle], cycle + 1, sink);
  }
}

}  // namespace twinbench

#include <fmt/core.h>

#include <algorithm>

#include "core/accuracy/crossings.h"
#include "core/accuracy/figure_sink.h"
#include "core/base/parameter.h"

namespace twinbench {
namespace {

constexpr std::size_t cornerPlanes = 1000;
constexpr double minLegFraction = 0.03;  // A fraction of the path's length; heuristic.
constexpr double legTolerance = 1e-4;    // A fraction of the path's length, within which a leg is straight.
constexpr double closeUpPerError = 8;    // The drawn radius over the larger of CR and CO.
constexpr double minCloseUp = 0.01;      // m
constexpr double minTurn = 0.25;         // The sine of the angle between the legs: 15°.
constexpr std::size_t maxCornerPointsDrawn = 500;

struct Leg {
  Vector3 start;
  Vector3 direction;
  double middle = 0.0;  ///< Along the path.
};

/// A path that was logged has its corners cut off between two samples, so the short pieces do not count.
std::vector<Leg> legsOf(const Polyline& path) {
  const Polyline outline = path.simplified(legTolerance * path.length());
  const std::vector<Vector3>& points = outline.points();
  std::vector<Leg> legs;
  double along = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double length = distance(points[i - 1], points[i]);
    if (length >= minLegFraction * outline.length()) {
      legs.push_back({points[i - 1], (points[i] - points[i - 1]) / length,
                      (along + length / 2) * path.length() / outline.length()});
    }
    along += length;
  }
  return legs;
}

struct Corner {
  Vector3 point;
  Vector3 second;   ///< The second leg's direction.
  Vector3 outward;  ///< Across the second leg, the way that the first was going.

  Corner(const Leg& in, const Leg& out)
      : second(out.direction), outward((in.direction - in.direction.dot(second) * second).normalized()) {
    point = in.start + (out.start - in.start).dot(outward) / in.direction.dot(outward) * in.direction;
  }
};

/// The part of a pass that lies near the corner, in the corner's plane.
Trace closeUp(std::span<const Vector3> pass, const Corner& corner, double radius) {
  Trace points{{{"x", "m"}, {"y", "m"}}};
  for (const Vector3& position : pass) {
    if (distance(corner.point, position) <= radius) {
      points.channels[0].values.push_back((position - corner.point).dot(corner.outward));
      points.channels[1].values.push_back((position - corner.point).dot(corner.second));
    }
  }
  Trace thinned;
  thinned.append(points, 0, points.size(), points.size() / maxCornerPointsDrawn + 1);
  return thinned;
}

void addCorner(const Corner& corner, const std::vector<std::span<const Vector3>>& passes,
               const FigureSink& sink) {
  double roundOff = 0;
  double overshoot = 0;
  for (const std::span<const Vector3> pass : passes) {
    double closest = unlimited;
    for (std::size_t i = 1; i < pass.size(); ++i) {
      closest = std::min(closest, distanceToPiece(pass[i - 1], pass[i], corner.point));
      overshoot = std::max(overshoot, (pass[i] - corner.point).dot(corner.outward));
    }
    roundOff = std::max(roundOff, closest);
  }
  sink.add("CR", roundOff);
  sink.add("CO", overshoot);
  sink.draw(
      closeUp(passes.front(), corner, std::max(closeUpPerError * std::max(roundOff, overshoot), minCloseUp)));
}

}  // namespace

void addCornerFigures(const PathRecord& record, const FigureSink& sink) {
  const std::vector<Leg> legs = legsOf(record.commanded);
  std::vector<std::vector<std::optional<Crossing>>> crossings;
  crossings.reserve(record.cycles.size());
  for (const Traversal& cycle : record.cycles) {
    crossings.push_back(crossingsOf(cycle, record.commanded, placesAlong(record.commanded, cornerPlanes)));
  }
  const auto planeOf = [&](const Leg& leg) {
    return static_cast<std::size_t>(cornerPlanes * leg.middle / record.commanded.length());
  };
  int corners = 0;
  for (std::size_t leg = 1; leg < legs.size(); ++leg) {
    if (legs[leg - 1].direction.cross(legs[leg].direction).norm() < minTurn) {
      continue;
    }
    FigureSink ofCorner = sink;
    ofCorner.subject = fmt::format("{} corner {}", record.name, ++corners);
    std::vector<std::span<const Vector3>> passes;  // From the middle of one leg to the middle of the next.
    for (std::size_t cycle = 0; cycle < crossings.size(); ++cycle) {
      const auto& from = crossings[cycle][planeOf(legs[leg - 1])];
      const auto& to = crossings[cycle][planeOf(legs[leg])];
      if (from && to) {
        passes.push_back(std::span(record.cycles[cycle].position)
                             .subspan(from->sample - 1, to->sample + 2 - from->sample));
      }
    }
    ofCorner.cycles = passes.size();
    if (passes.empty()) {
      ofCorner.omit("no cycle passes it");
    } else {
      addCorner({legs[leg - 1], legs[leg]}, passes, ofCorner);
    }
  }
  if (corners == 0) {
    sink.omit("the commanded path has no corner between two straight legs");
  }
}

}  // namespace twinbench

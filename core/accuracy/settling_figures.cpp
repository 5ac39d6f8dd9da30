#include <algorithm>

#include "core/accuracy/figure_sink.h"

namespace twinbench {
namespace {

constexpr double restingFraction = 0.1;  // The last part of a record, in which the tool counts as at rest.
constexpr std::size_t maxSettlingPointsDrawn = 1000;

/// How far along a straight piece, from 0 to 1, it enters the ball about the origin. `from` is outside.
std::optional<double> entryFraction(Vector3 from, Vector3 to, double radius) {
  if (distanceToPiece(from, to, {}) > radius) {
    return std::nullopt;
  }
  const Vector3 piece = to - from;
  const double nearest = -from.dot(piece) / piece.dot(piece);
  const double miss = between(from, to, nearest).norm();
  return nearest - std::sqrt(std::max(0.0, radius * radius - miss * miss)) / piece.norm();
}

struct Settling {
  double firstEntry = 0.0;
  double lastEntry = 0.0;
  double overshoot = 0.0;
  Trace distances{{{"time", "s"}, {"distance", "m"}, {"limit band", "m"}}};  ///< From the first entry on.
};

/// Nothing if the tool is not at rest within the band by the end.
std::optional<Settling> settle(const Traversal& cycle, double band) {
  const double resting = std::lerp(cycle.time.back(), cycle.time.front(), restingFraction);
  const Vector3 attained = meanOf(
      std::span(cycle.position)
          .subspan(std::lower_bound(cycle.time.begin(), cycle.time.end(), resting) - cycle.time.begin()));
  Settling settling{cycle.time.front(), cycle.time.front()};
  bool entered = distance(attained, cycle.position.front()) <= band;
  for (std::size_t i = 1; i < cycle.position.size(); ++i) {
    const Vector3 from = cycle.position[i - 1] - attained;
    const Vector3 to = cycle.position[i] - attained;
    if (const auto fraction = from.norm() > band ? entryFraction(from, to, band) : std::nullopt) {
      settling.lastEntry = std::lerp(cycle.time[i - 1], cycle.time[i], *fraction);
      if (!entered) {
        settling.firstEntry = settling.lastEntry;
      }
      entered = true;
    }
    if (to.norm() > band && cycle.time[i] >= resting) {
      return std::nullopt;
    }
    if (entered) {
      if (to.norm() > band) {
        settling.overshoot = std::max(settling.overshoot, to.norm());
      }
      settling.distances.channels[0].values.push_back(cycle.time[i] - settling.firstEntry);
      settling.distances.channels[1].values.push_back(to.norm());
      settling.distances.channels[2].values.push_back(band);
    }
  }
  return settling;
}

}  // namespace

void addSettlingFigures(const PathRecord& record, double band, const FigureSink& sink) {
  std::vector<double> times;
  std::optional<Settling> worst;
  for (const Traversal& cycle : record.cycles) {
    std::optional<Settling> settling = cycle.time.empty() ? std::nullopt : settle(cycle, band);
    if (!settling) {
      sink.omit(cycle.time.empty()
                    ? "settling needs times"
                    : "the tool is still leaving the limit band at the end of the hold, so it has "
                      "no stabilisation time or overshoot. Hold for longer, or widen the band");
      return;
    }
    times.push_back(settling->lastEntry - settling->firstEntry);
    if (!worst || settling->overshoot > worst->overshoot) {
      worst = std::move(settling);
    }
  }
  sink.add("ST", meanOf(times), "s");
  sink.add("OV", worst->overshoot);
  Trace drawn;
  drawn.append(worst->distances, 0, worst->distances.size(),
               worst->distances.size() / maxSettlingPointsDrawn + 1);
  sink.draw(drawn);
}

}  // namespace twinbench

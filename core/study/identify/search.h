#pragma once

// Each search leaves its result as the objective's best.

#include "core/study/identify/objective.h"

namespace twinbench {

/// Screens quasi-random points over the whole ranges, and descends from the best of them and from `start`.
/// After each round the worse half drop out. `work` bounds how many there are, as `Objective::work` counts
/// it. It then hops from the best to the basins around it. Returns the
/// last few, the best first; none if no point could be run.
std::vector<Point> searchGlobally(Objective& objective, const Point& start, double work);

struct Reached {
  Point point;
  double cost = unlimited;
};

/// A few steps on long central differences, which may climb. They cross the local minima that sticking and
/// encoders leave in the cost. Gives the lowest point on the way. The parameter `held` stays near its start.
Reached descendRoughly(Objective& objective, const Point& start, double difference,
                       std::optional<std::size_t> held = {});

/// Why a local search ended.
enum class Termination {
  Converged,       ///< No step lowers the error by more than 0.01 %.
  IterationLimit,  ///< The error was still falling.
  Stalled,         ///< The Jacobian promises a much lower error, but no step along it gives one.
};

struct LocalOptions {
  int maxIterations = 150;
  /// When forward differences find no more, go on with central ones, and look beyond plateaus.
  bool isThorough = true;
};

/// Levenberg-Marquardt within the bounds, from the best so far. Each Jacobian weights the channels afresh.
Termination searchLocally(Objective& objective, const LocalOptions& options);

/// If the best has given up one quantity for another, so that it is worse there than the objective's start,
/// this weights those channels more and searches again. It ends at the start if that does not help.
void keepNoWorseThanStart(Objective& objective, const LocalOptions& options);

}  // namespace twinbench

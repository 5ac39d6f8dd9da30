#pragma once

// Each search leaves its result as the objective's best.

#include "core/study/objective.h"

namespace twinbench {

/// pagmo's generational particle swarm over the whole range, with one particle at `start`.
void searchGlobally(Objective& objective, const Point& start, unsigned generations, std::uint32_t seed);

/// These two need the objective to have a best already, whose errors weight the channels.
///
/// Damped Gauss-Newton steps on long central differences, each taken even if the cost rises. That crosses the
/// pits which sticking and encoders leave in the cost. Returns the least cost on its way.
double driftDownhill(Objective& objective, const Point& start);

/// MINPACK's Levenberg-Marquardt, through Eigen, from the best so far. `step` is that of its differences, as
/// a share of the range.
void searchLocally(Objective& objective, double step, int mostIterations);

}  // namespace twinbench

#pragma once

// Each search leaves its result as the objective's best.

#include "core/study/objective.h"

namespace twinbench {

/// pagmo's generational particle swarm over the whole range, with one particle at `start`.
void searchGlobally(Objective& objective, const Point& start, unsigned generations, std::uint32_t seed);

struct Candidate {
  Point point;
  double cost = unlimited;
};

/// MINPACK's Levenberg-Marquardt, through Eigen. `step` is that of its differences, as a share of the range.
/// The objective must have a best already, whose errors weight the channels. Returns the best on its own way.
Candidate searchLocally(Objective& objective, const Point& start, double step, int mostIterations);

}  // namespace twinbench

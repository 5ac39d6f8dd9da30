#pragma once

// Each search leaves its result as the objective's best.

#include "core/study/identify/objective.h"

namespace twinbench {

inline constexpr std::size_t swarmParticles = 32;  ///< Two groups of SIMD lanes.

/// pagmo's generational particle swarm over the whole range, with one particle at `start`.
void searchGlobally(Objective& objective, const Point& start, unsigned generations, std::uint32_t seed);

/// Ten damped Gauss-Newton steps, (JᵀJ + |r|²/2·I)·δ = −Jᵀr, on long central differences. Each is taken even
/// if the cost rises, which crosses the local minima that sticking and encoders leave in it. Returns the
/// lowest cost on the way. The objective must have a best already, whose errors weight the channels.
double takeGaussNewtonSteps(Objective& objective, const Point& start);

/// Why a local search ended.
enum class Termination {
  Converged,       ///< No step lowers the error by more than 0.01 %.
  IterationLimit,  ///< The error was still falling.
  Stalled,         ///< The Jacobian promises a much lower error, but no step along it gives one.
};

struct LocalOptions {
  int maxIterations = 60;
  /// When forward differences find no more, go on with central ones, and look beyond plateaus.
  bool isThorough = true;
};

/// Levenberg-Marquardt within the bounds, from the best so far. Each iteration weights the channels afresh,
/// and tries several dampings in one batch.
Termination searchLocally(Objective& objective, const LocalOptions& options);

/// If the best has given up one quantity for another, so that it is worse there than the objective's start,
/// this weights those channels more and searches again. It ends at the start if that does not help.
void keepNoWorseThanStart(Objective& objective, const LocalOptions& options);

}  // namespace twinbench

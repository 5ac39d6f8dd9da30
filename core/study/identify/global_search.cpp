#include "core/study/identify/search.h"
#include "core/study/swarm.h"

namespace twinbench {

void searchGlobally(Objective& objective, const Point& start, unsigned generations, std::uint32_t seed) {
  constexpr std::size_t particles = 32;  // Two groups of SIMD lanes.
  constexpr double penalty = 1e3;        // Above the logarithm of any error.
  const auto costsOf = [&](const SwarmPoints& points) {
    std::vector<double> costs;
    for (const Errors& errors : objective.evaluate(points)) {
      costs.push_back(std::min(objective.costOf(errors), penalty));
    }
    return costs;
  };
  flySwarm(costsOf, {start}, {particles, generations}, seed);
}

}  // namespace twinbench

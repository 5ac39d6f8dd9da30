#include "core/study/identify/search.h"
#include "core/study/swarm.h"

namespace twinbench {

void searchGlobally(Objective& objective, const Point& start, unsigned generations, std::uint32_t seed) {
  constexpr double penalty = 1e3;  // The cost of a failed candidate: above the logarithm of any error.
  const auto costsOf = [&](const SwarmPoints& points) {
    std::vector<double> costs;
    for (const Errors& errors : objective.evaluate(points)) {
      costs.push_back(std::min(objective.costOf(errors), penalty));
    }
    return costs;
  };
  runParticleSwarm(costsOf, {start}, {swarmParticles, generations}, seed);
}

}  // namespace twinbench

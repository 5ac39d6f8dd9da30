#include "core/study/tune/swarm.h"

#include <pagmo/algorithms/pso_gen.hpp>
#include <pagmo/batch_evaluators/member_bfe.hpp>
#include <pagmo/bfe.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>

namespace twinbench {
namespace {

using Values = std::vector<double>;

// NOLINTBEGIN(readability-identifier-naming): pagmo's names.
struct CubeProblem {
  const std::function<Values(const SwarmPoints&)>* costsOf = nullptr;
  std::size_t dimensions = 1;

  [[nodiscard]] std::pair<Values, Values> get_bounds() const {
    return {Values(dimensions, 0.0), Values(dimensions, 1.0)};
  }
  [[nodiscard]] Values fitness(const Values& point) const { return batch_fitness(point); }

  [[nodiscard]] Values batch_fitness(const Values& joined) const {
    const auto size = static_cast<std::ptrdiff_t>(dimensions);
    SwarmPoints points;
    for (auto first = joined.begin(); first != joined.end(); first += size) {
      points.emplace_back(first, first + size);
    }
    return (*costsOf)(points);
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

void runParticleSwarm(const std::function<Values(const SwarmPoints&)>& costsOf, const SwarmPoints& starts,
                      SwarmSize size, std::uint32_t seed) {
  const pagmo::problem problem(CubeProblem{&costsOf, starts.front().size()});
  pagmo::population swarm(problem, 0U, seed);
  SwarmPoints points = starts;
  while (points.size() < size.particles) {
    points.push_back(swarm.random_decision_vector());
  }
  const Values costs = costsOf(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    swarm.push_back(points[i], {costs[i]});
  }
  pagmo::pso_gen search(size.generations);
  search.set_seed(seed);
  search.set_bfe(pagmo::bfe(pagmo::member_bfe()));
  static_cast<void>(search.evolve(swarm));
}

}  // namespace twinbench

#include <pagmo/algorithms/pso_gen.hpp>
#include <pagmo/batch_evaluators/member_bfe.hpp>
#include <pagmo/bfe.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>
#include <pagmo/utils/generic.hpp>

#include "core/study/search.h"

namespace twinbench {
namespace {

constexpr std::size_t particles = 32;  // Two groups of SIMD lanes.
constexpr double penalty = 1e3;        // Above the logarithm of any error.

// NOLINTBEGIN(readability-identifier-naming): pagmo's names.
struct SwarmProblem {
  Objective* objective = nullptr;

  [[nodiscard]] std::pair<Point, Point> get_bounds() const {
    return {Point(objective->parameters().size(), 0.0), Point(objective->parameters().size(), 1.0)};
  }

  [[nodiscard]] std::vector<double> fitness(const Point& point) const { return batch_fitness(point); }

  [[nodiscard]] std::vector<double> batch_fitness(const std::vector<double>& joined) const {
    const std::ptrdiff_t size = std::ssize(objective->parameters());
    std::vector<Point> points;
    for (auto first = joined.begin(); first != joined.end(); first += size) {
      points.emplace_back(first, first + size);
    }
    std::vector<double> costs;
    for (const Errors& errors : objective->evaluate(points)) {
      costs.push_back(std::min(objective->costOf(errors), penalty));
    }
    return costs;
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

void searchGlobally(Objective& objective, const Point& start, unsigned generations, std::uint32_t seed) {
  const pagmo::problem problem(SwarmProblem{&objective});
  pagmo::detail::random_engine_type generator(seed);
  std::vector<double> joined = pagmo::batch_random_decision_vector(problem, particles, generator);
  std::copy(start.begin(), start.end(), joined.begin());
  const std::vector<double> costs = problem.batch_fitness(joined);
  pagmo::population swarm(problem, 0U, seed);
  for (std::size_t i = 0; i < particles; ++i) {
    const auto place = std::span(joined).subspan(i * start.size(), start.size());
    swarm.push_back(Point(place.begin(), place.end()), {costs[i]});
  }
  pagmo::pso_gen search(generations);
  search.set_seed(seed);
  search.set_bfe(pagmo::bfe(pagmo::member_bfe()));
  static_cast<void>(search.evolve(swarm));
}

}  // namespace twinbench

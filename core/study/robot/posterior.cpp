#include "core/study/robot/posterior.h"

#include <algorithm>
#include <numeric>

namespace twinbench {

Quadratic priorOf(const Candidate& candidate, const std::vector<Unknown>& unknowns) {
  const Eigen::Index size = std::ssize(unknowns);
  Quadratic prior = Quadratic::Zero(size + 1, size + 1);
  for (Eigen::Index i = 0; i < size; ++i) {
    const std::size_t first = unknowns[static_cast<std::size_t>(i)].front();
    const double offset = candidate.x[first] - candidate.centre[first];
    prior(i, i) = std::pow(candidate.deviation[first], -2);
    prior(i, size) = prior(size, i) = prior(i, i) * offset;
    prior(size, size) += prior(i, i) * offset * offset;
  }
  return prior;
}

Candidate stepped(const Effects& effects, Candidate candidate, const std::vector<Unknown>& unknowns,
                  const Eigen::VectorXd& steps) {
  for (Eigen::Index unknown = 0; unknown < steps.size(); ++unknown) {
    const Unknown& members = unknowns[static_cast<std::size_t>(unknown)];
    const auto [low, high] = effects.adjustables[members.front()].bounds();
    const double x = std::clamp(candidate.x[members.front()] + steps[unknown], low, high);
    for (const std::size_t i : members) {
      candidate.x[i] = x;
    }
  }
  return candidate;
}

Candidate minimise(Mismatch& mismatch, const Effects& effects, const Candidate& start, int maxIterations,
                   const std::function<bool(const Candidate&)>& proceed) {
  constexpr double minGain = 4e-3;  // Of the cost, in one iteration.
  constexpr double firstDamping = 1.0 / 300;
  const std::vector<Unknown> unknowns = effects.unknownsOf(start);
  const auto at = [&](const Eigen::VectorXd& steps) { return stepped(effects, start, unknowns, steps); };
  const Eigen::VectorXd none = Eigen::VectorXd::Zero(std::ssize(unknowns));
  BoundedProblem problem{none, none, none};
  for (Eigen::Index i = 0; i < none.size(); ++i) {
    const std::size_t first = unknowns[static_cast<std::size_t>(i)].front();
    const auto [low, high] = effects.adjustables[first].bounds();
    problem.low[i] = low - start.x[first];
    problem.high[i] = high - start.x[first];
  }
  problem.costAt = [&](const Eigen::VectorXd& steps) {
    return priorOf(at(steps), unknowns)(none.size(), none.size()) +
           mismatch.costsOf(mismatch.errorsOf(effects, {at(steps)}).front()).sum();
  };
  problem.modelAt = [&](const Eigen::VectorXd& steps) {
    const std::vector<Quadratic> blocks = mismatch.linearise(effects, at(steps), unknowns);
    return std::accumulate(blocks.begin(), blocks.end(), priorOf(at(steps), unknowns));
  };
  const auto goesOn = [&](const Eigen::VectorXd& best) { return proceed(at(best)); };
  return at(descend(problem, {maxIterations, minGain, firstDamping, 0, false, goesOn}).best);
}

}  // namespace twinbench

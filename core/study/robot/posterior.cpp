#include "core/study/robot/posterior.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <map>
#include <numeric>

namespace twinbench {
namespace {

/// Of the x of two unknowns that are in one group at their effect's first level.
double covarianceOf(const Explanation& effect, Sharing level, const Adjustable& one,
                    const Adjustable& other) {
  constexpr double kindOverEach = 0.5;  // Of their variances. A heuristic.
  const bool sharesKind =
      effect.first == Sharing::Shared && one.groupAt(Sharing::ByKind) == other.groupAt(Sharing::ByKind);
  const double parts = (sharesKind ? kindOverEach : 0) + (level == Sharing::Each && &one == &other ? 1 : 0);
  return 1 + parts * std::pow(effect.deviationWithinGroup, 2);
}

}  // namespace

Quadratic priorOf(const Effects& effects, const Candidate& candidate, const std::vector<Unknown>& unknowns) {
  const Eigen::Index size = std::ssize(unknowns);
  const auto firstOf = [&](Eigen::Index unknown) {
    return unknowns[static_cast<std::size_t>(unknown)].front();
  };
  Eigen::VectorXd x(size);
  std::map<std::pair<std::size_t, std::string_view>, std::vector<Eigen::Index>> families;
  for (Eigen::Index i = 0; i < size; ++i) {
    x[i] = candidate.x[firstOf(i)];
    const Adjustable& value = effects.adjustables[firstOf(i)];
    if (const Sharing first = effects.effects[value.effect].first; candidate.levels[value.effect] > first) {
      families[{value.effect, value.groupAt(first)}].push_back(i);
    }
  }
  Eigen::MatrixXd precision = Eigen::MatrixXd::Identity(size, size);
  for (const auto& [family, members] : families) {
    const Eigen::Index count = std::ssize(members);
    Eigen::MatrixXd covariance(count, count);
    double* entry = covariance.data();
    for (const Eigen::Index one : members) {
      for (const Eigen::Index other : members) {
        *entry++ = covarianceOf(effects.effects[family.first], candidate.levels[family.first],
                                effects.adjustables[firstOf(one)], effects.adjustables[firstOf(other)]);
      }
    }
    const Eigen::MatrixXd inverse = covariance.llt().solve(Eigen::MatrixXd::Identity(count, count));
    precision(members, members) = inverse;
  }
  const Eigen::VectorXd slope = precision * x;
  Quadratic prior(size + 1, size + 1);
  prior.topLeftCorner(size, size) = precision;
  prior.col(size) << slope, x.dot(slope);
  prior.row(size).head(size) = slope.transpose();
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
    return priorOf(effects, at(steps), unknowns)(none.size(), none.size()) +
           mismatch.costsOf(mismatch.errorsOf(effects, {at(steps)}).front()).sum();
  };
  problem.modelAt = [&](const Eigen::VectorXd& steps) {
    const std::vector<Quadratic> blocks = mismatch.linearise(effects, at(steps), unknowns);
    return std::accumulate(blocks.begin(), blocks.end(), priorOf(effects, at(steps), unknowns));
  };
  const auto goesOn = [&](const Eigen::VectorXd& best) { return proceed(at(best)); };
  return at(descend(problem, {maxIterations, minGain, firstDamping, 0, false, goesOn}).best);
}

}  // namespace twinbench

#include "core/study/robot/least_squares.h"

#include <ceres/cost_function.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <Eigen/Cholesky>
#include <algorithm>

namespace twinbench {
namespace {

/// Gives Ceres p + 1 residuals in place of the logs' million. With JᵀJ = L·Lᵀ, the Jacobian [Lᵀ; 0] and the
/// residuals [L⁻¹·Jᵀr; the rest of the cost's root] have the same cost, gradient and Gauss-Newton step.
class CondensedCost : public ceres::CostFunction {
 public:
  CondensedCost(Mismatch& mismatch, const Effects& effects, const Candidate& start)
      : mismatch_(mismatch),
        effects_(effects),
        start_(start),
        unknowns_(effects.unknownsOf(start)),
        best_(start) {
    mutable_parameter_block_sizes()->push_back(static_cast<int>(unknowns_.size()));
    set_num_residuals(static_cast<int>(unknowns_.size()) + 1);
  }

  /// The parameters are the steps from the start.
  bool Evaluate(const double* const* parameters, double* residuals, double** jacobians) const override {
    const Eigen::Index size = std::ssize(unknowns_);
    const Candidate candidate = stepped(effects_, start_, unknowns_, Eigen::VectorXd::Map(*parameters, size));
    Quadratic sum = priorOf(candidate, unknowns_);
    Eigen::Map<Eigen::VectorXd> condensed(residuals, size + 1);
    condensed.setZero();
    if (jacobians == nullptr) {
      sum(size, size) += mismatch_.costsOf(mismatch_.errorsOf(effects_, {candidate}).front()).sum();
    } else {
      for (const Quadratic& block : mismatch_.linearise(effects_, candidate, unknowns_)) {
        sum += block;
      }
      holdAtBounds(candidate, sum);
      const Eigen::LLT<Eigen::MatrixXd> factors(sum.topLeftCorner(size, size));
      condensed.head(size) = factors.matrixL().solve(sum.col(size).head(size));
      Eigen::Map<Eigen::MatrixXd> transposed(*jacobians, size, size + 1);  // Ceres's is row-major.
      transposed << Eigen::MatrixXd(factors.matrixL()), Eigen::VectorXd::Zero(size);
    }
    const double cost = sum(size, size);
    condensed[size] = std::sqrt(std::max(cost - condensed.squaredNorm(), 0.0));
    if (cost < bestCost_) {
      bestCost_ = cost;
      best_ = candidate;
    }
    return std::isfinite(cost);
  }

  [[nodiscard]] const std::vector<Unknown>& unknowns() const { return unknowns_; }
  [[nodiscard]] const Candidate& best() const { return best_; }

 private:
  /// Ceres only cuts a step off at a bound, which spoils it for the other unknowns. So one that presses on
  /// its bound is taken out of the step.
  void holdAtBounds(const Candidate& candidate, Quadratic& sum) const {
    constexpr double rounding = 1e-9;
    for (Eigen::Index i = 0; i < std::ssize(unknowns_); ++i) {
      const std::size_t first = unknowns_[static_cast<std::size_t>(i)].front();
      const auto [low, high] = effects_.adjustables[first].bounds();
      if ((sum(i, sum.cols() - 1) > 0 ? candidate.x[first] - low : high - candidate.x[first]) < rounding) {
        sum.row(i).setZero();
        sum.col(i).setZero();
        sum(i, i) = 1;
      }
    }
  }

  Mismatch& mismatch_;
  const Effects& effects_;
  const Candidate& start_;
  std::vector<Unknown> unknowns_;
  mutable Candidate best_;
  mutable double bestCost_ = unlimited;
};

class IterationWatch : public ceres::IterationCallback {
 public:
  explicit IterationWatch(std::function<bool()> proceed) : proceed_(std::move(proceed)) {}

  ceres::CallbackReturnType operator()(const ceres::IterationSummary& /*summary*/) override {
    return proceed_() ? ceres::SOLVER_CONTINUE : ceres::SOLVER_TERMINATE_SUCCESSFULLY;
  }

 private:
  std::function<bool()> proceed_;
};

}  // namespace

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
  constexpr double firstRadius = 300;
  CondensedCost cost(mismatch, effects, start);
  std::vector<double> steps(cost.unknowns().size());
  if (steps.empty()) {
    return start;
  }
  ceres::Problem::Options ownership;
  ownership.cost_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
  ceres::Problem problem(ownership);
  problem.AddResidualBlock(&cost, nullptr, steps.data());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::size_t first = cost.unknowns()[i].front();
    const auto [low, high] = effects.adjustables[first].bounds();
    problem.SetParameterLowerBound(steps.data(), static_cast<int>(i), low - start.x[first]);
    problem.SetParameterUpperBound(steps.data(), static_cast<int>(i), high - start.x[first]);
  }
  IterationWatch watch([&] { return proceed(cost.best()); });
  ceres::Solver::Options options;
  options.linear_solver_type = ceres::DENSE_NORMAL_CHOLESKY;
  options.max_num_iterations = maxIterations;
  options.function_tolerance = minGain;
  options.initial_trust_region_radius = firstRadius;
  options.max_num_line_search_step_size_iterations = 0;  // Each would take a Jacobian.
  options.logging_type = ceres::SILENT;
  options.callbacks = {&watch};
  ceres::Solver::Summary summary;
  ceres::Solve(options, &problem, &summary);
  return cost.best();
}

}  // namespace twinbench

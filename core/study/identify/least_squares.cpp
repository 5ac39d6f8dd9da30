#include "core/study/identify/least_squares.h"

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
  CondensedCost(const BoundedProblem& problem, Descent& descent) : problem_(problem), descent_(descent) {
    mutable_parameter_block_sizes()->push_back(static_cast<int>(problem.start.size()));
    set_num_residuals(static_cast<int>(problem.start.size()) + 1);
  }

  bool Evaluate(const double* const* parameters, double* residuals, double** jacobians) const override {
    const Eigen::Index size = problem_.start.size();
    const Eigen::VectorXd x = Eigen::VectorXd::Map(*parameters, size);
    Eigen::Map<Eigen::VectorXd> condensed(residuals, size + 1);
    condensed.setZero();
    double cost = 0.0;
    if (jacobians == nullptr) {
      cost = problem_.costAt(x);
    } else {
      Quadratic model = problem_.modelAt(x);
      holdAtBounds(x, model);
      const Eigen::LLT<Eigen::MatrixXd> factors(model.topLeftCorner(size, size));
      condensed.head(size) = factors.matrixL().solve(model.col(size).head(size));
      Eigen::Map<Eigen::MatrixXd> transposed(*jacobians, size, size + 1);  // Ceres's is row-major.
      transposed << Eigen::MatrixXd(factors.matrixL()), Eigen::VectorXd::Zero(size);
      cost = model(size, size);
      descent_.promisedGain = condensed.squaredNorm() / cost;
      descent_.promisedStep = factors.solve(model.col(size).head(size)).cwiseAbs().maxCoeff();
    }
    condensed[size] = std::sqrt(std::max(cost - condensed.squaredNorm(), 0.0));
    if (cost < descent_.cost) {
      descent_.cost = cost;
      descent_.best = x;
    }
    return std::isfinite(cost);
  }

 private:
  /// Ceres only cuts a step off at a bound, which spoils it for the other unknowns. So one that presses on
  /// its bound is taken out of the step.
  void holdAtBounds(const Eigen::VectorXd& x, Quadratic& model) const {
    constexpr double rounding = 1e-9;
    for (Eigen::Index i = 0; i < x.size(); ++i) {
      if ((model(i, x.size()) > 0 ? x[i] - problem_.low[i] : problem_.high[i] - x[i]) < rounding) {
        model.row(i).setZero();
        model.col(i).setZero();
        model(i, i) = 1;
      }
    }
  }

  const BoundedProblem& problem_;
  Descent& descent_;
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

Descent descend(const BoundedProblem& problem, const DescentOptions& options) {
  Descent descent{problem.start, HUGE_VAL};
  if (problem.start.size() == 0) {
    return descent;
  }
  CondensedCost cost(problem, descent);
  Eigen::VectorXd x = problem.start;
  ceres::Problem::Options ownership;
  ownership.cost_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
  ceres::Problem bounded(ownership);
  bounded.AddResidualBlock(&cost, nullptr, x.data());
  for (int i = 0; i < x.size(); ++i) {
    bounded.SetParameterLowerBound(x.data(), i, problem.low[i]);
    bounded.SetParameterUpperBound(x.data(), i, problem.high[i]);
  }
  IterationWatch watch([&] { return !options.proceed || options.proceed(descent.best); });
  ceres::Solver::Options settings;
  settings.linear_solver_type = ceres::DENSE_NORMAL_CHOLESKY;
  settings.max_num_iterations = options.maxIterations;
  settings.function_tolerance = options.minGain;
  settings.initial_trust_region_radius = 1 / options.firstDamping;
  settings.use_nonmonotonic_steps = options.mayClimb;
  if (options.minCurvature > 0) {
    settings.jacobi_scaling = false;
    settings.min_lm_diagonal = options.minCurvature;
  }
  settings.max_num_line_search_step_size_iterations = 0;  // Each would take a Jacobian.
  settings.logging_type = ceres::SILENT;
  settings.callbacks = {&watch};
  ceres::Solver::Summary summary;
  ceres::Solve(settings, &bounded, &summary);
  descent.iterations = summary.num_successful_steps + summary.num_unsuccessful_steps;
  descent.converged = summary.termination_type != ceres::NO_CONVERGENCE;
  return descent;
}

}  // namespace twinbench

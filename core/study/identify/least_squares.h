#pragma once

#include <Eigen/Core>
#include <functional>

namespace twinbench {

/// A cost near a point, for steps δ:  [δ; 1]ᵀ·M·[δ; 1],  M = [JᵀJ, Jᵀr; rᵀJ, cost].
using Quadratic = Eigen::MatrixXd;

inline Quadratic quadraticOf(const Eigen::Ref<const Eigen::MatrixXd>& jacobian,
                             const Eigen::Ref<const Eigen::VectorXd>& residuals) {
  const Eigen::VectorXd gradient = jacobian.transpose() * residuals;
  Quadratic model(jacobian.cols() + 1, jacobian.cols() + 1);
  model << jacobian.transpose() * jacobian, gradient, gradient.transpose(), residuals.squaredNorm();
  return model;
}

struct BoundedProblem {
  Eigen::VectorXd start;
  Eigen::VectorXd low;
  Eigen::VectorXd high;
  std::function<double(const Eigen::VectorXd&)> costAt;  ///< Infinite where a run fails.
  /// Only asked for where the cost is finite. Its JᵀJ is positive definite.
  std::function<Quadratic(const Eigen::VectorXd&)> modelAt;
};

struct DescentOptions {
  int maxIterations = 0;  ///< A step that is refused counts too.
  double minGain = 0.0;   ///< It ends once a step changes the cost by less than this fraction.
  double firstDamping = 0.0;
  /// If positive, an unknown is damped as if its diagonal of JᵀJ were at least this.
  double minCurvature = 0.0;
  bool mayClimb = false;  ///< It takes a step that raises the cost, if the last few have lowered it.
  std::function<bool(const Eigen::VectorXd&)> proceed;  ///< Gets the best so far after each iteration.
};

struct Descent {
  Eigen::VectorXd best;
  double cost = 0.0;
  int iterations = 0;
  bool converged = false;
  double promisedGain = 0.0;  ///< The fraction of the cost that the last Gauss-Newton step would take off,
  double promisedStep = 0.0;  ///< and its largest entry.
};

/// Ceres's Levenberg-Marquardt within the bounds.
Descent descend(const BoundedProblem& problem, const DescentOptions& options);

}  // namespace twinbench

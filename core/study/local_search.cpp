#include <Eigen/Dense>
#include <unsupported/Eigen/NonLinearOptimization>

#include "core/study/search.h"
#include "core/study/slopes.h"

namespace twinbench {
namespace {

/// The search moves z freely, and each share is (1 + sin z)/2, which keeps it within its bounds.
class BoundedProblem {
 public:
  BoundedProblem(Objective& objective, double step)
      : objective_(objective), step_(step), spreads_(objective.spreadsOf(objective.bestErrors())) {}

  [[nodiscard]] Eigen::Index values() const { return std::ssize(objective_.bestErrors()); }

  int operator()(const Eigen::VectorXd& z, Eigen::VectorXd& terms) {
    moveTo(z);
    if (errors_.empty()) {
      terms.setConstant(1e3);
    } else {
      terms = Eigen::VectorXd::Map(objective_.weighted(errors_, spreads_).data(), values());
    }
    return 0;
  }

  int df(const Eigen::VectorXd& z, Eigen::MatrixXd& slopes) {
    moveTo(z);
    if (errors_.empty()) {
      return -1;
    }
    const auto weigh = [this](const Errors& errors) { return objective_.weighted(errors, spreads_); };
    slopes = slopesAt(objective_, point_, errors_, weigh, Eigen::ArrayXd::Constant(z.size(), step_),
                      objective_.isCheap() ? Differences::Central : Differences::Forward) *
             (z.array().cos() / 2).matrix().asDiagonal();
    return 0;
  }

 private:
  void moveTo(const Eigen::VectorXd& z) {
    Point point(z.size());
    Eigen::VectorXd::Map(point.data(), z.size()) = (1 + z.array().sin()) / 2;
    if (point != point_) {
      errors_ = objective_.evaluate({point}).front();
      point_ = point;
    }
  }

  Objective& objective_;
  double step_;
  std::vector<double> spreads_;
  Point point_;
  Errors errors_;
};

}  // namespace

void searchLocally(Objective& objective, double step, int mostIterations) {
  // On a bound the sine is flat, and the search could never leave it.
  const auto shares = Eigen::ArrayXd::Map(objective.best().data(), std::ssize(objective.best()));
  Eigen::VectorXd z = (2 * shares.max(step / 2).min(1 - step / 2) - 1).asin();
  BoundedProblem problem(objective, step);
  Eigen::LevenbergMarquardt<BoundedProblem> search(problem);
  search.parameters.ftol = 1e-4;
  search.parameters.xtol = step / 100;
  search.parameters.factor = 0.2;
  search.useExternalScaling = true;  // The shares are alike in size already.
  search.diag = Eigen::VectorXd::Ones(z.size());
  search.minimizeInit(z);
  for (int iteration = 0; iteration < mostIterations; ++iteration) {
    if (search.minimizeOneStep(z) != Eigen::LevenbergMarquardtSpace::Running) {
      break;
    }
  }
}

double driftDownhill(Objective& objective, const Point& start) {
  constexpr int steps = 10;
  const std::vector<double> spreads = objective.spreadsOf(objective.bestErrors());
  const auto weigh = [&](const Errors& errors) { return objective.weighted(errors, spreads); };
  Point point = start;
  auto shares = Eigen::VectorXd::Map(point.data(), std::ssize(point));
  double least = unlimited;
  for (int step = 0; step <= steps; ++step) {
    shares = shares.cwiseMax(0).cwiseMin(1);
    const Errors errors = objective.evaluate({point}).front();
    least = std::min(least, objective.costOf(errors));
    if (errors.empty() || step == steps) {
      break;
    }
    const double reach = 0.1 * std::pow(0.2, step / (steps - 1.0));
    const Eigen::MatrixXd slopes =
        slopesAt(objective, point, errors, weigh, Eigen::ArrayXd::Constant(shares.size(), reach),
                 Differences::Central);
    const Eigen::VectorXd terms = Eigen::VectorXd::Map(weigh(errors).data(), slopes.rows());
    Eigen::MatrixXd curvature = slopes.transpose() * slopes;
    curvature.diagonal().array() += terms.squaredNorm() / 2 + 1e-300;  // It holds what the data hardly sees.
    const Eigen::VectorXd move = curvature.ldlt().solve(slopes.transpose() * terms);
    shares -= move * std::min(1.0, 3 * reach / move.cwiseAbs().maxCoeff());
  }
  return least;
}

}  // namespace twinbench

#include <Eigen/Cholesky>

#include <array>

#include "core/study/identify/jacobian.h"
#include "core/study/identify/search.h"

namespace twinbench {
namespace {

// x is the normalised parameters, r the residuals and J = ∂r/∂x. The cost is the logarithm of the error, so a
// fall of 1e-4 in it is 0.01 % of the error. The thresholds are heuristics of this project, and not from a
// source; the identification tests hold them to known parameters.

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double costTolerance = 1e-4;  // An iteration that lowers the cost by less has made no progress.
constexpr double largeDecrease =
    100 * costTolerance;                  // One that does by more returns to the cheapest Jacobian.
constexpr double boundTolerance = 1e-12;  // Of x, beyond its bounds.

constexpr std::array dampings{1e-5, 1e-3, 1e-2, 1e-1, 1.0, 10.0};  // λ. All are tried in one batch.
constexpr double levenbergScale = 1e3;  // μ, which damps a parameter that the data hardly sees.

constexpr double stallDamping = dampings[1];
constexpr double stallStep = 2e-3;      // A search has stalled if the model has a step longer than this in x,
constexpr double stallDecrease = 0.25;  // which would take this fraction off |r|², and no run confirms it.

constexpr double plateauEffect = 0.05;  // |Jᵢ|/|r|, below which parameter i is on a plateau.
constexpr int plateauPeriod = 6;        // Iterations between scans of those parameters,
constexpr std::array plateauScan{0.02, 0.1, 0.3, 0.6,
                                 0.95};  // at these x: denser near 0, where friction sticks least.

constexpr int maxReweightings = 4;

/// How a Jacobian is taken: hᵢ = size·|r|/|Jᵢ|, within [minDifference, size/4]. Each difference thus changes
/// the prediction by `size` times its present error. It is long while the fit is poor, and stays above the
/// roughness that encoders and sticking cause.
struct Differencing {
  Differences differences;
  double size;

  [[nodiscard]] ArrayXd steps(double residualNorm, const ArrayXd& columnNorms) const {
    constexpr double minDifference = 1e-6;
    return (size * residualNorm / columnNorms.max(tinyDivisor)).min(size / 4).max(minDifference);
  }
};

/// The search goes on to the next whenever an iteration makes no progress.
constexpr std::array<Differencing, 3> differencings{
    {{Differences::Forward, 0.2}, {Differences::Central, 0.5}, {Differences::Central, 0.1}}};

/// The Gauss-Newton model of the sum of squares near x:  |r + J·δ|² = |r|² + 2·δᵀJᵀr + δᵀJᵀJ·δ.
struct GaussNewtonModel {
  VectorXd x;
  MatrixXd normal;    ///< JᵀJ
  VectorXd gradient;  ///< Jᵀr
  double sumOfSquares = 0.0;

  /// The Levenberg-Marquardt step δ, from
  ///
  ///     (JᵀJ + λ·(diag JᵀJ + μ·|r|²·I))·δ = −Jᵀr
  ///
  /// Bounds are kept by an active set: the parameter that would leave [0, 1] furthest is held at its bound,
  /// and the others are solved for again.
  [[nodiscard]] VectorXd step(double damping) const {
    MatrixXd system = normal;
    system.diagonal().array() +=
        damping * (normal.diagonal().array() + levenbergScale * sumOfSquares) + tinyDivisor;
    VectorXd right = -gradient;
    const auto hold = [&](Index i, double delta) {
      right -= system.col(i) * delta;
      system.row(i).setZero();
      system.col(i).setZero();
      system(i, i) = 1;
      right[i] = delta;
    };
    for (Index i = 0; i < x.size(); ++i) {
      if ((x[i] <= 0 && gradient[i] > 0) || (x[i] >= 1 && gradient[i] < 0)) {
        hold(i, 0);
      }
    }
    for (Index pass = 0;; ++pass) {
      const VectorXd unbounded = x + system.ldlt().solve(right);
      const VectorXd bounded = unbounded.cwiseMax(0).cwiseMin(1);
      Index worst = 0;
      if (!((unbounded - bounded).cwiseAbs().maxCoeff(&worst) > boundTolerance) || pass == x.size()) {
        return bounded.allFinite() ? VectorXd(bounded - x) : VectorXd::Zero(x.size());
      }
      hold(worst, bounded[worst] - x[worst]);
    }
  }

  [[nodiscard]] bool predictsLargeDecrease() const {
    const VectorXd delta = step(stallDamping);
    return delta.cwiseAbs().maxCoeff() > stallStep &&
           -delta.dot(2 * gradient + normal * delta) > stallDecrease * sumOfSquares;
  }
};

/// At the objective's best. `columnNorms` are the last Jacobian's, or empty, and become those of this one.
GaussNewtonModel linearise(Objective& objective, const Differencing& differencing, ArrayXd& columnNorms) {
  const Point point = objective.best();
  const Errors errors = objective.bestErrors();
  const std::vector<double> scales = objective.noiseScalesOf(errors);
  const auto residualsOf = [&](const Errors& some) { return objective.residualsOf(some, scales); };
  const VectorXd residuals = vectorOf(residualsOf(errors));
  const ArrayXd steps = columnNorms.size() > 0 ? differencing.steps(residuals.norm(), columnNorms)
                                               : ArrayXd::Constant(std::ssize(point), firstDifference);
  const MatrixXd jacobian =
      jacobianAt(objective, point, errors, residualsOf, steps, differencing.differences);
  columnNorms = jacobian.colwise().norm();
  return {vectorOf(point), jacobian.transpose() * jacobian, jacobian.transpose() * residuals,
          residuals.squaredNorm()};
}

void tryEachDamping(Objective& objective, const GaussNewtonModel& model) {
  std::vector<Point> points;
  for (const double damping : dampings) {
    const VectorXd x = (model.x + model.step(damping)).cwiseMax(0).cwiseMin(1);
    points.emplace_back(x.begin(), x.end());
  }
  objective.evaluate(points);
}

/// A joint that its friction holds still has a zero Jacobian, however wrong its parameters are. So each
/// parameter on a plateau gets a coordinate scan of its range, and then all are tried at their best values.
void scanPlateaus(Objective& objective, const GaussNewtonModel& model) {
  const Point here = objective.best();
  const double cost = objective.bestCost();
  Point combined = here;
  for (std::size_t i = 0; i < here.size(); ++i) {
    if (const auto k = static_cast<Index>(i);
        model.normal(k, k) > plateauEffect * plateauEffect * model.sumOfSquares) {
      continue;
    }
    std::vector<Point> points;
    for (const double x : plateauScan) {
      points.emplace_back(here)[i] = x;
    }
    const std::vector<Errors> errors = objective.evaluate(points);
    double minCost = cost - costTolerance;
    for (std::size_t k = 0; k < points.size(); ++k) {
      if (const double there = objective.costOf(errors[k]); there < minCost) {
        minCost = there;
        combined[i] = points[k][i];
      }
    }
  }
  if (combined != here) {
    objective.evaluate({combined});
  }
}

}  // namespace

Termination searchLocally(Objective& objective, const LocalOptions& options) {
  ArrayXd columnNorms;
  std::size_t stage = 0;
  for (int iteration = 0; iteration < options.maxIterations; ++iteration) {
    const double before = objective.bestCost();
    const GaussNewtonModel model = linearise(objective, differencings.at(stage), columnNorms);
    tryEachDamping(objective, model);
    if (options.isThorough && (iteration % plateauPeriod == 0 || stage + 1 == differencings.size())) {
      scanPlateaus(objective, model);
    }
    const double decrease = before - objective.bestCost();
    if (decrease > largeDecrease) {
      stage = 0;
      columnNorms *=
          std::exp(decrease);  // J is divided by the noise scales, which have fallen by this factor.
    } else if (decrease < costTolerance && ++stage == (options.isThorough ? differencings.size() : 1)) {
      return model.predictsLargeDecrease() ? Termination::Stalled : Termination::Converged;
    }
  }
  return Termination::IterationLimit;
}

void keepNoWorseThanStart(Objective& objective, const LocalOptions& options) {
  for (int round = 0; round < maxReweightings && objective.upweightWorseChannels(); ++round) {
    searchLocally(objective, options);
  }
  objective.returnToStartIfWorse();
}

double takeGaussNewtonSteps(Objective& objective, const Point& start) {
  constexpr int steps = 10;
  constexpr double longestDifference = 0.1;  // h falls geometrically from this,
  constexpr double shrinkage = 0.2;          // to this fraction of it.
  constexpr double trustRadius = 3;          // The longest step in any parameter, in units of h.

  const std::vector<double> scales = objective.noiseScalesOf(objective.bestErrors());
  const auto residualsOf = [&](const Errors& errors) { return objective.residualsOf(errors, scales); };
  Point point = start;
  auto x = VectorXd::Map(point.data(), std::ssize(point));
  double minCost = unlimited;
  for (int step = 0; step <= steps; ++step) {
    x = x.cwiseMax(0).cwiseMin(1);
    const Errors errors = objective.evaluate({point}).front();
    minCost = std::min(minCost, objective.costOf(errors));
    if (errors.empty() || step == steps) {
      break;
    }
    const double difference = longestDifference * std::pow(shrinkage, step / (steps - 1.0));
    const MatrixXd jacobian = jacobianAt(objective, point, errors, residualsOf,
                                         ArrayXd::Constant(x.size(), difference), Differences::Central);
    const VectorXd residuals = vectorOf(residualsOf(errors));
    MatrixXd normal = jacobian.transpose() * jacobian;
    normal.diagonal().array() += residuals.squaredNorm() / 2 + tinyDivisor;
    const VectorXd delta = normal.ldlt().solve(jacobian.transpose() * residuals);
    x -= delta * std::min(1.0, trustRadius * difference / delta.cwiseAbs().maxCoeff());
  }
  return minCost;
}

}  // namespace twinbench

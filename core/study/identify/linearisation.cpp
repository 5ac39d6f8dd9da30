#include "core/study/identify/linearisation.h"

#include <Eigen/Eigenvalues>

namespace twinbench {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Heuristics of this project. The identification tests hold them to known parameters.
constexpr double minDifference = 1e-4;  // The bounds of J₂'s differences, in normalised parameters.
constexpr double maxDifference = 0.1;
constexpr double shortFraction = 0.6;   // J₁'s differences over J₂'s.
constexpr double minCorrelation = 0.2;  // Of a column of J with r, for a gradient that is not noise.
constexpr double minExcitation = 0.03;  // |Jᵢ|/|r|, below which a parameter is not excited.
constexpr double minEigenvalue = 5e-4;  // Two columns that correlate by ρ have 1 − ρ; here ρ = 0.9995.

}  // namespace

Linearisation Linearisation::atBestOf(Objective& objective) {
  const Point best = objective.best();
  const Errors errors = objective.bestErrors();
  const ResidualsOf residualsOf = objective.linearisedAt(errors);
  const auto jacobianOver = [&](const ArrayXd& steps, Differences differences) {
    return jacobianAt(objective, best, errors, residualsOf, steps, differences);
  };
  const VectorXd residuals = vectorOf(residualsOf(errors));
  const auto over = [&](const ArrayXd& steps) {
    return Linearisation{residualsOf, residuals, jacobianOver(shortFraction * steps, Differences::Central),
                         jacobianOver(steps, Differences::Central)};
  };

  // hᵢ = |r|/|Jᵢ| changes the prediction by about its present error, which is well above the roughness.
  const ArrayXd columnNorms =
      jacobianOver(ArrayXd::Constant(std::ssize(best), firstDifference), Differences::Forward)
          .colwise()
          .norm();
  const ArrayXd steps =
      (residuals.norm() / columnNorms.max(tinyDivisor)).min(maxDifference).max(minDifference);
  const Linearisation linear = over(steps);

  // Such steps are not above the roughness if the data has no noise, and the fit has matched its very
  // roughness. Longer steps then decide.
  ArrayXd longer = steps;
  for (Index i = 0; i < steps.size(); ++i) {
    if (!linear.resolves(VectorXd::Unit(steps.size(), i))) {
      longer[i] = std::max(steps[i], firstDifference);
    }
  }
  return (longer == steps).all() ? linear : over(longer);
}

MatrixXd Linearisation::jacobian() const {
  return (shortJacobian + longJacobian) / 2;
}

bool Linearisation::hasGradient(Index parameter) const {
  const auto column = longJacobian.col(parameter);
  return std::abs(column.dot(residuals)) > minCorrelation * column.norm() * residuals.norm();
}

bool Linearisation::resolves(const VectorXd& direction) const {
  const VectorXd a = shortJacobian * direction;
  const VectorXd b = longJacobian * direction;
  return 4 * a.dot(b) > a.squaredNorm() + b.squaredNorm();
}

Identifiability::Identifiability(const Linearisation& linear) {
  const Index count = linear.shortJacobian.cols();
  const MatrixXd normal = linear.shortJacobian.transpose() * linear.longJacobian;
  columnNorms = normal.diagonal().array().max(0).sqrt();
  for (Index i = 0; i < count; ++i) {
    const bool isExcited =
        columnNorms[i] > minExcitation * linear.residuals.norm() && linear.resolves(VectorXd::Unit(count, i));
    if (!isExcited) {
      columnNorms[i] = 0;
    }
  }
  const VectorXd scales = (columnNorms > 0).select(columnNorms.inverse(), 0);
  MatrixXd correlation = scales.asDiagonal() * (normal + normal.transpose()) / 2 * scales.asDiagonal();
  // A parameter that is not excited gets an eigenvalue below any other, so that it comes first and is
  // skipped.
  correlation.diagonal() = (columnNorms > 0).select(correlation.diagonal(), -static_cast<double>(count + 1));
  const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(correlation);
  for (Index i = (columnNorms == 0).count(); i < count; ++i) {
    const VectorXd direction = scales.asDiagonal() * solver.eigenvectors().col(i);
    if (solver.eigenvalues()[i] > minEigenvalue && linear.resolves(direction)) {
      basis.conservativeResize(count, basis.cols() + 1);
      basis.rightCols(1) = direction;
    } else {
      nullSpace.emplace_back(direction / direction.cwiseAbs().maxCoeff());
    }
  }
  basis.conservativeResize(count, basis.cols());
}

}  // namespace twinbench

#include "core/study/identify/confidence.h"

#include <Eigen/Cholesky>

#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/study/identify/estimate_findings.h"
#include "core/study/identify/linearisation.h"
#include "core/study/identify/profile.h"

namespace twinbench {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double upperProbability = 0.975;  // Of a two-sided 95 % interval.
constexpr double normalQuantile =
    1.96;  // There. `Estimate::covariance` gives the half-widths at this many σ.
constexpr std::size_t targetBlocks = 20;  // Enough for t to be near that, and few enough to be long.
constexpr double minVariance = 1e-30;     // Of the residuals, so that a perfect fit divides by no zero.
constexpr double boundMargin = 0.005;     // A normalised parameter nearer to a bound may be held by it.
constexpr double minPartInNullDirection = 0.25;  // Of the largest part, to be named as confounded.

/// One block's part of the normal equations.
struct Block {
  MatrixXd normal;    ///< JbᵀJb
  VectorXd gradient;  ///< Jbᵀrb
};

/// Each experiment is cut into equal spans of time. A block has all the channels of one span.
std::vector<Block> blocksOf(const Objective& objective, const MatrixXd& jacobian, const VectorXd& residuals) {
  const std::size_t experiments = objective.pieces().back().experiment + 1;
  const std::size_t spans = (targetBlocks + experiments - 1) / experiments;
  std::vector<Block> blocks(spans * experiments, {MatrixXd::Zero(jacobian.cols(), jacobian.cols()),
                                                  VectorXd::Zero(jacobian.cols())});
  for (const Objective::Piece& piece : objective.pieces()) {
    for (std::size_t span = 0; span < spans; ++span) {
      const auto from = static_cast<Index>(piece.first + piece.time.size() * span / spans);
      const auto rows = static_cast<Index>(piece.first + piece.time.size() * (span + 1) / spans) - from;
      Block& block = blocks[piece.experiment * spans + span];
      block.normal += jacobian.middleRows(from, rows).transpose() * jacobian.middleRows(from, rows);
      block.gradient += jacobian.middleRows(from, rows).transpose() * residuals.segment(from, rows);
    }
  }
  return blocks;
}

/// t²·C, as the header defines it, within the span of `basis`.
MatrixXd scaledCovarianceOf(const Objective& objective, const Linearisation& linear, const MatrixXd& basis) {
  if (basis.cols() == 0) {
    return MatrixXd::Zero(basis.rows(), basis.rows());
  }
  const MatrixXd jacobian = linear.jacobian() * basis;
  const double variance = std::max(
      linear.residuals.squaredNorm() / static_cast<double>(jacobian.rows() - basis.rows()), minVariance);
  // A weak prior, with a standard deviation of each whole range, keeps this invertible without any one block.
  const MatrixXd normal = jacobian.transpose() * jacobian + variance * basis.transpose() * basis;
  const std::vector<Block> blocks = blocksOf(objective, jacobian, linear.residuals);
  MatrixXd shifts(basis.rows(), std::ssize(blocks));
  for (Index i = 0; i < shifts.cols(); ++i) {
    shifts.col(i) = basis * (normal - blocks[i].normal).ldlt().solve(blocks[i].gradient);
  }
  shifts.colwise() -= VectorXd(shifts.rowwise().mean());
  const auto degreesOfFreedom = static_cast<double>(blocks.size() - 1);
  MatrixXd covariance = shifts * shifts.transpose() * degreesOfFreedom / (degreesOfFreedom + 1);
  const MatrixXd independent = variance * basis * normal.ldlt().solve(MatrixXd(basis.transpose()));
  covariance.diagonal() = covariance.diagonal().cwiseMax(independent.diagonal());
  return std::pow(studentQuantile(upperProbability, degreesOfFreedom), 2) * covariance;
}

/// The parameters that have a real part in a direction of the null space, by their effect on the residuals.
std::vector<Index> confoundedIn(const ArrayXd& direction, const ArrayXd& columnNorms) {
  const ArrayXd parts = (direction * columnNorms).abs();
  std::vector<Index> indices;
  for (Index i = 0; i < parts.size(); ++i) {
    if (parts[i] >= minPartInNullDirection * parts.maxCoeff()) {
      indices.push_back(i);
    }
  }
  return indices;
}

/// Works out the estimates, first from the linearised problem.
class IntervalEstimator {
 public:
  IntervalEstimator(Objective& objective, Warnings& warnings)
      : objective_(objective),
        warnings_(warnings),
        best_(objective.best()),
        linear_(Linearisation::atBestOf(objective)),
        identifiability_(linear_),
        covariance_(scaledCovarianceOf(objective, linear_, identifiability_.basis)),
        halfWidths_(covariance_.diagonal().array().sqrt()),
        estimates_(best_.size()) {}

  std::vector<Estimate> run() {
    covariance_.diagonal().array() += (identifiability_.columnNorms == 0).cast<double>();
    for (const ArrayXd& direction : identifiability_.nullSpace) {
      addNullDirection(direction);
    }
    for (Index i = 0; i < halfWidths_.size(); ++i) {
      estimateOne(i);
    }
    for (Index i = 0; i < halfWidths_.size(); ++i) {
      const VectorXd covariance = covariance_.col(i).array().isFinite().select(
          covariance_.col(i) / (normalQuantile * normalQuantile), 0);
      estimates_[i].covariance.assign(covariance.begin(), covariance.end());
    }
    return std::move(estimates_);
  }

 private:
  void addNullDirection(const ArrayXd& direction) {
    covariance_ += direction.matrix() * direction.matrix().transpose();
    halfWidths_ += direction.abs();  // The estimate can slide along it until a range is used up.
    std::vector<std::string> names;
    bool onlyStarts = true;
    for (const Index i : confoundedIn(direction, identifiability_.columnNorms)) {
      estimates_[i].finding = Estimate::Finding::Confounded;
      names.push_back(objective_.parameters()[i].name());
      onlyStarts = onlyStarts && objective_.parameters()[i].isInitialState();
    }
    if (!onlyStarts) {
      addUnique(warnings_, {confoundedFinding(names)});
    }
  }

  void estimateOne(Index i) {
    Estimate& estimate = estimates_[i];
    const VariedParameter& parameter = estimate.parameter = objective_.parameters()[i];
    const double x = best_[i];
    const double halfWidth = identifiability_.columnNorms[i] == 0 || std::isnan(halfWidths_[i])
                                 ? 1
                                 : halfWidths_[i] + objective_.stepOf(i, 0) / 2;
    estimate.value = parameter.valueAt(x);
    estimate.low = parameter.valueAt(std::max(x - halfWidth, 0.0));
    estimate.high = parameter.valueAt(std::min(x + halfWidth, 1.0));
    if (parameter.isInitialState()) {
      return;
    }
    const double margin = std::min(x, 1 - x);
    const bool isSound = estimate.finding == Estimate::Finding::Sound;
    const bool isOpen = halfWidth >= 1 - margin;
    const bool nearsBound =
        margin < std::min(boundMargin, halfWidth) && ((isSound && !isOpen) || linear_.hasGradient(i));
    // In a wide range, a value may lie near the bound and still fit far better than the bound does.
    if (nearsBound && (margin == 0 || profilerOf(i).fitsAt(std::round(x)))) {
      estimate.finding = Estimate::Finding::AtBound;
      warnings_.push_back(boundFinding(parameter, x < 0.5));
    } else if (isSound && (isOpen || nearsBound)) {
      takeProfile(i);
    }
  }

  Profiler profilerOf(Index i) {
    ArrayXd isRefitted = (identifiability_.columnNorms > 0).cast<double>();
    isRefitted[i] = 0;
    return {objective_, best_, static_cast<std::size_t>(i), linear_.residualsOf,
            linear_.jacobian() * isRefitted.matrix().asDiagonal()};
  }

  /// The Jacobian holds only near the best, and the jackknife distrusts what a single block shows.
  /// Before a parameter is called unexcited, its range is therefore profiled.
  void takeProfile(Index i) {
    Estimate& estimate = estimates_[i];
    const VariedParameter& parameter = estimate.parameter;
    const auto [low, high, matters] = profilerOf(i).profile();
    estimate.low = parameter.valueAt(low);
    estimate.high = parameter.valueAt(high);
    if (low == 0 && high == 1) {
      estimate.finding = matters ? Estimate::Finding::Confounded : Estimate::Finding::Unexcited;
      warnings_.push_back(matters ? confoundedFinding({parameter.name()}) : unexcitedFinding(parameter));
      return;
    }
    covariance_.row(i).setZero();
    covariance_.col(i).setZero();
    covariance_(i, i) = std::pow((high - low) / 2, 2);
    if (high == 1 || (low == 0 && parameter.low != 0)) {
      warnings_.push_back(oneSidedFinding(parameter, high == 1 ? estimate.low : estimate.high, high == 1));
    }
  }

  Objective& objective_;
  Warnings& warnings_;
  Point best_;
  Linearisation linear_;
  Identifiability identifiability_;
  MatrixXd covariance_;  ///< t²·C, of the normalised parameters: its diagonal's roots are half-widths.
  ArrayXd halfWidths_;
  std::vector<Estimate> estimates_;
};

}  // namespace

std::vector<Estimate> estimatesOf(Objective& objective, Warnings& warnings) {
  return IntervalEstimator(objective, warnings).run();
}

}  // namespace twinbench

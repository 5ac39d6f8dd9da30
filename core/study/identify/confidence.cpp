#include "core/study/identify/confidence.h"

#include <Eigen/Cholesky>

#include <Eigen/QR>
#include <numbers>
#include <numeric>
#include "core/base/text.h"
#include "core/study/identify/estimate_findings.h"
#include "core/study/identify/jackknife.h"
#include "core/study/identify/linearisation.h"
#include "core/study/identify/profile.h"

namespace twinbench {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t targetBlocks =
    20;  // Enough for Student's t to be near 1.96, and few enough to be long.
constexpr std::size_t residualShifts = 32;
constexpr std::size_t maxProfiles = 24;  // Each takes some twenty runs, and a factorisation.
constexpr double minVariance = 1e-30;    // Of the residuals, so that a perfect fit divides by no zero.
constexpr double boundMargin = 0.005;    // A normalised parameter nearer to a bound may be held by it.
constexpr double minPartInNullDirection = 0.25;  // Of the largest part, to be named as confounded.

/// Each experiment is cut into equal spans of time, and a block has all the channels of one span. Where there
/// are more experiments than blocks, each block has several.
std::vector<Quadratic> blocksOf(const Objective& objective, const MatrixXd& jacobian,
                                const VectorXd& residuals, std::vector<std::size_t>& logOfBlock) {
  const std::size_t experiments = objective.pieces().back().experiment + 1;
  const std::size_t logs = std::min(experiments, 2 * targetBlocks);
  const std::size_t spans = (targetBlocks + logs - 1) / logs;
  std::vector<Quadratic> blocks(spans * logs, Quadratic::Zero(jacobian.cols() + 1, jacobian.cols() + 1));
  for (const Objective::Piece& piece : objective.pieces()) {
    for (std::size_t span = 0; span < spans; ++span) {
      const auto from = static_cast<Index>(piece.first + piece.time.size() * span / spans);
      const auto rows = static_cast<Index>(piece.first + piece.time.size() * (span + 1) / spans) - from;
      blocks[piece.experiment * logs / experiments * spans + span] +=
          quadraticOf(jacobian.middleRows(from, rows), residuals.segment(from, rows));
    }
  }
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    logOfBlock.push_back(block / spans);
  }
  return blocks;
}

/// Jᵀr, with each channel's residuals turned round its recording by each of some fractions of its length.
MatrixXd shiftedGradientsOf(const Objective& objective, const MatrixXd& jacobian, const VectorXd& residuals) {
  constexpr double goldenFraction = std::numbers::phi - 1;  // Its multiples fall in step with no period.
  MatrixXd shifted = residuals.replicate(1, residualShifts);
  for (Index shift = 0; shift < shifted.cols(); ++shift) {
    const double fraction = std::fmod(static_cast<double>(shift + 1) * goldenFraction, 1);
    for (const Objective::Piece& piece : objective.pieces()) {
      const std::span own(&shifted(static_cast<Index>(piece.first), shift), piece.time.size());
      std::ranges::rotate(own, own.begin() + static_cast<Index>(fraction * static_cast<double>(own.size())));
    }
  }
  return jacobian.transpose() * shifted;
}

/// 1.96²·C, as the header defines it, within the span of `basis`.
MatrixXd scaledCovarianceOf(const Objective& objective, const Linearisation& linear, const MatrixXd& basis) {
  const Index size = basis.cols();
  if (size == 0) {
    return MatrixXd::Zero(basis.rows(), basis.rows());
  }
  // The parameters' own directions, less what the data does not determine.
  const MatrixXd orthonormal = basis.householderQr().householderQ() * MatrixXd::Identity(basis.rows(), size);
  const MatrixXd projection = orthonormal * orthonormal.transpose();
  const MatrixXd jacobian = linear.jacobian() * projection;
  const Index count = jacobian.cols();
  const double variance = std::max(
      linear.residuals.squaredNorm() / static_cast<double>(std::max<Index>(jacobian.rows() - count, 1)),
      minVariance);
  std::vector<std::size_t> logOfBlock;
  const std::vector<Quadratic> blocks = blocksOf(objective, jacobian, linear.residuals, logOfBlock);
  // A weak prior, with a standard deviation of each whole range, keeps this invertible without any one block.
  Quadratic whole = std::accumulate(blocks.begin(), blocks.end(),
                                    Quadratic(variance * MatrixXd::Identity(count + 1, count + 1)));
  whole.topLeftCorner(count, count) +=
      whole.diagonal().head(count).maxCoeff() * (MatrixXd::Identity(count, count) - projection);
  const MatrixXd inverse = projection * whole.topLeftCorner(count, count).ldlt().solve(projection);
  const VectorXd shifted =
      (inverse * shiftedGradientsOf(objective, jacobian, linear.residuals)).rowwise().squaredNorm() /
      residualShifts;
  MatrixXd covariance = jackknifeOf(whole, blocks, logOfBlock);
  covariance.diagonal() = covariance.diagonal().cwiseMax(variance * inverse.diagonal()).cwiseMax(shifted);
  return normalQuantile * normalQuantile * covariance;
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
    if (nearsBound && (margin == 0 || profiles_ >= maxProfiles || profilerOf(i).fitsAt(std::round(x)))) {
      estimate.finding = Estimate::Finding::AtBound;
      warnings_.push_back(boundFinding(parameter, x < 0.5));
    } else if (isSound && (isOpen || nearsBound)) {
      takeProfile(i);
    }
  }

  Profiler profilerOf(Index i) {
    ++profiles_;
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
    const auto [low, high, matters] = profiles_ < maxProfiles
                                          ? profilerOf(i).profile()
                                          : Profiler::Profile{.matters = identifiability_.columnNorms[i] > 0};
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
  MatrixXd covariance_;  ///< 1.96²·C, of the normalised parameters: its diagonal's roots are half-widths.
  ArrayXd halfWidths_;
  std::vector<Estimate> estimates_;
  std::size_t profiles_ = 0;
};

}  // namespace

std::vector<Estimate> estimatesOf(Objective& objective, Warnings& warnings) {
  return IntervalEstimator(objective, warnings).run();
}

}  // namespace twinbench

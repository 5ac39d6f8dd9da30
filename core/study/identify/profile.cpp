#include "core/study/identify/profile.h"

#include <array>

namespace twinbench {
namespace {

// Heuristics of this project.
/// A channel's sum of squares over that at the best, while it still fits.
constexpr double maxSquaresRatio = 1.3;
constexpr double minSquaresLimit = 0.01;  // The floor of a channel's limit, in case it fits perfectly.
/// Of the range. It shows the roughness of the errors, and little else.
constexpr double roughnessStep = 1e-5;
constexpr int bisections = 7;  // Geometric, from `roughnessStep`, which finds each end within 10 %.

}  // namespace

Profiler::Profiler(Objective& objective, Point best, std::size_t parameter, ResidualsOf residualsOf,
                   Eigen::MatrixXd othersJacobian)
    : objective_(objective),
      best_(std::move(best)),
      parameter_(parameter),
      residualsOf_(std::move(residualsOf)),
      othersJacobian_(std::move(othersJacobian)) {
  for (const Objective::Piece& piece : objective.pieces()) {
    channels_ = std::max(channels_, static_cast<Eigen::Index>(piece.channel) + 1);
  }
  // The squared residuals add up to about 1 for each channel, so this damping keeps the others within their
  // ranges.
  Eigen::MatrixXd normal = othersJacobian_.transpose() * othersJacobian_;
  normal.diagonal().array() += maxSquaresRatio - 1;
  normal_.compute(normal);
  const double fraction = best_[parameter];
  limits_ = Eigen::ArrayXd::Constant(channels_, minSquaresLimit);
  for (const Errors& errors :
       errorsAt({fraction, fraction + (fraction < 0.5 ? roughnessStep : -roughnessStep)})) {
    if (!errors.empty()) {
      limits_ = limits_.max(maxSquaresRatio * squaresOf(errors, false));
    }
  }
}

std::vector<Errors> Profiler::errorsAt(const std::vector<double>& fractions) {
  std::vector<Point> points(fractions.size(), best_);
  for (std::size_t i = 0; i < fractions.size(); ++i) {
    points[i][parameter_] = fractions[i];
  }
  return objective_.evaluate(points);
}

Eigen::ArrayXd Profiler::squaresOf(const Errors& errors, bool refitsOthers) const {
  if (errors.empty()) {
    return Eigen::ArrayXd::Constant(channels_, unlimited);
  }
  Eigen::VectorXd residuals = Eigen::VectorXd::Map(residualsOf_(errors).data(), std::ssize(errors));
  if (refitsOthers) {
    residuals -= othersJacobian_ * normal_.solve(othersJacobian_.transpose() * residuals);
  }
  Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(channels_);
  for (const Objective::Piece& piece : objective_.pieces()) {
    squares[static_cast<Eigen::Index>(piece.channel)] +=
        residuals.segment(static_cast<Eigen::Index>(piece.first), std::ssize(piece.time)).squaredNorm();
  }
  return squares;
}

bool Profiler::fits(const Errors& errors, bool refitsOthers) const {
  return (squaresOf(errors, false) <= limits_).all() ||
         (refitsOthers && (squaresOf(errors, true) <= limits_).all());
}

bool Profiler::fitsAt(double fraction) {
  return fits(errorsAt({fraction}).front(), false);
}

Profiler::Profile Profiler::profile() {
  const double fraction = best_[parameter_];
  const std::vector<Errors> atEnds = errorsAt({0, 1});
  std::array ends{0.0, 1.0};
  for (std::size_t side = 0; side < ends.size(); ++side) {
    if (fits(atEnds[side])) {
      continue;
    }
    const double direction = side == 0 ? -1 : 1;
    double outside = std::abs(ends.at(side) - fraction);
    double inside = std::min(roughnessStep, outside);
    for (int step = 0; step < bisections; ++step) {
      const double distance = std::sqrt(inside * outside);
      if (fits(errorsAt({fraction + direction * distance}).front())) {
        inside = distance;
      } else {
        outside = distance;
      }
    }
    ends.at(side) = std::clamp(fraction + direction * outside, roughnessStep / 2, 1 - roughnessStep / 2);
  }
  // Values that are not physical, or that diverge, say nothing of the effect.
  const auto changes = [&](const Errors& errors) { return !errors.empty() && !fits(errors, false); };
  if (std::none_of(atEnds.begin(), atEnds.end(), changes)) {
    return {};
  }
  return {std::min(ends[0], fraction), std::max(ends[1], fraction), true};
}

}  // namespace twinbench

#include "core/study/identify/profile.h"

#include <array>

namespace twinbench {
namespace {

constexpr double growth = 1.3;
constexpr double nudge = 1e-5;  // Of the range. It shows the roughness of the errors, and little else.
constexpr int bisections = 7;   // In equal ratios from `nudge`, which finds each end within 10 %.

}  // namespace

Profiler::Profiler(Objective& objective, Point best, std::size_t parameter, ResidualsOf residualsOf,
                   Eigen::MatrixXd others)
    : objective_(objective),
      best_(std::move(best)),
      parameter_(parameter),
      residualsOf_(std::move(residualsOf)),
      others_(std::move(others)) {
  for (const Objective::Piece& piece : objective.pieces()) {
    channels_ = std::max(channels_, static_cast<Eigen::Index>(piece.channel) + 1);
  }
  // The terms' squares add up to about 1 for each channel, so this keeps the others within their ranges.
  Eigen::MatrixXd normal = others_.transpose() * others_;
  normal.diagonal().array() += growth - 1;
  normal_.compute(normal);
  const double share = best_[parameter];
  limits_ = Eigen::ArrayXd::Constant(channels_, 0.01);
  for (const Errors& errors : errorsAt({share, share + (share < 0.5 ? nudge : -nudge)})) {
    if (!errors.empty()) {
      limits_ = limits_.max(growth * squaresOf(errors, false));
    }
  }
}

std::vector<Errors> Profiler::errorsAt(const std::vector<double>& shares) {
  std::vector<Point> points(shares.size(), best_);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    points[i][parameter_] = shares[i];
  }
  return objective_.evaluate(points);
}

Eigen::ArrayXd Profiler::squaresOf(const Errors& errors, bool othersFollow) const {
  if (errors.empty()) {
    return Eigen::ArrayXd::Constant(channels_, unlimited);
  }
  Eigen::VectorXd terms = Eigen::VectorXd::Map(residualsOf_(errors).data(), std::ssize(errors));
  if (othersFollow) {
    terms -= others_ * normal_.solve(others_.transpose() * terms);
  }
  Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(channels_);
  for (const Objective::Piece& piece : objective_.pieces()) {
    squares[static_cast<Eigen::Index>(piece.channel)] +=
        terms.segment(static_cast<Eigen::Index>(piece.first), std::ssize(piece.time)).squaredNorm();
  }
  return squares;
}

bool Profiler::fits(const Errors& errors, bool othersFollow) const {
  return (squaresOf(errors, false) <= limits_).all() ||
         (othersFollow && (squaresOf(errors, true) <= limits_).all());
}

bool Profiler::fitsAt(double share) {
  return fits(errorsAt({share}).front(), false);
}

Profiler::Profile Profiler::profile() {
  const double share = best_[parameter_];
  const std::vector<Errors> atEnds = errorsAt({0, 1});
  std::array ends{0.0, 1.0};
  for (std::size_t side = 0; side < ends.size(); ++side) {
    if (fits(atEnds[side])) {
      continue;
    }
    const double direction = side == 0 ? -1 : 1;
    double outside = std::abs(ends.at(side) - share);
    double inside = std::min(nudge, outside);
    for (int step = 0; step < bisections; ++step) {
      const double distance = std::sqrt(inside * outside);
      (fits(errorsAt({share + direction * distance}).front()) ? inside : outside) = distance;
    }
    ends.at(side) = std::clamp(share + direction * outside, nudge / 2, 1 - nudge / 2);
  }
  // Values that no solid has, or that diverge, say nothing of the effect.
  const auto changes = [&](const Errors& errors) { return !errors.empty() && !fits(errors, false); };
  if (std::none_of(atEnds.begin(), atEnds.end(), changes)) {
    return {};
  }
  return {std::min(ends[0], share), std::max(ends[1], share), true};
}

}  // namespace twinbench

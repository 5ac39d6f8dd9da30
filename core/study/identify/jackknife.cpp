#include "core/study/identify/jackknife.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/statistics.h"

namespace twinbench {
namespace {

constexpr double upperProbability = 0.975;
constexpr double minRatioOfLogs = 2;  // Of the logs' pulls over the blocks'.

double studentFactorOf(std::size_t groups) {
  return std::pow(
      studentQuantile(upperProbability, std::max(static_cast<double>(groups) - 1, 1.0)) / normalQuantile, 2);
}

Eigen::MatrixXd jackknife(const Quadratic& whole, const std::vector<Quadratic>& blocks,
                          const std::vector<std::size_t>& groupOfBlock) {
  const Eigen::Index size = whole.rows() - 1;
  std::map<std::size_t, Quadratic> rests;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    rests.try_emplace(groupOfBlock[block], whole).first->second -= blocks[block];
  }
  if (rests.size() < 2) {
    return Eigen::MatrixXd::Zero(size, size);
  }
  Eigen::MatrixXd shifts(size, std::ssize(rests));
  Eigen::Index column = 0;
  for (const auto& [group, rest] : rests) {
    shifts.col(column++) = rest.topLeftCorner(size, size).ldlt().solve(rest.col(size).head(size));
  }
  shifts.colwise() -= Eigen::VectorXd(shifts.rowwise().mean());
  const auto groups = static_cast<double>(rests.size());
  return studentFactorOf(rests.size()) * (groups - 1) / groups * shifts * shifts.transpose();
}

/// Σ over the groups of (H⁻¹·Jᵀr)²: how hard each pulls on each unknown.
Eigen::ArrayXd pullsOf(const Eigen::MatrixXd& inverse, const std::vector<Quadratic>& blocks,
                       const std::vector<std::size_t>& groupOfBlock) {
  const Eigen::Index size = inverse.rows();
  Eigen::MatrixXd gradients =
      Eigen::MatrixXd::Zero(size, static_cast<Eigen::Index>(std::ranges::max(groupOfBlock)) + 1);
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    gradients.col(static_cast<Eigen::Index>(groupOfBlock[block])) += blocks[block].col(size).head(size);
  }
  return (inverse * gradients).rowwise().squaredNorm();
}

}  // namespace

Eigen::MatrixXd jackknifeOf(const Quadratic& whole, const std::vector<Quadratic>& blocks,
                            const std::vector<std::size_t>& logOfBlock) {
  const Eigen::Index size = whole.rows() - 1;
  const Eigen::MatrixXd inverse =
      whole.topLeftCorner(size, size).ldlt().solve(Eigen::MatrixXd::Identity(size, size));
  std::vector<std::size_t> each(blocks.size());
  std::iota(each.begin(), each.end(), 0);
  Eigen::MatrixXd covariance = jackknife(whole, blocks, each);
  // With few logs, Student's factor would widen every interval, so they count only where a log's blocks pull
  // together.
  const Eigen::ArrayXd ofLogs = jackknife(whole, blocks, logOfBlock).diagonal();
  const Eigen::ArrayXd ofBlocks = covariance.diagonal();
  covariance.diagonal() =
      (pullsOf(inverse, blocks, logOfBlock) > minRatioOfLogs * pullsOf(inverse, blocks, each))
          .select(ofLogs.max(ofBlocks), ofBlocks);
  return covariance;
}

}  // namespace twinbench

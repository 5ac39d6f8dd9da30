#pragma once

#include <vector>

#include "core/study/identify/least_squares.h"

namespace twinbench {

/// A 95 % interval is this many standard deviations each way.
inline constexpr double normalQuantile = 1.96;

/// The covariance of a least-squares estimate, by a delete-one jackknife on the linearised problem. With δ
/// the minimum's shift when one of g groups is left out,
///
///     C = (g − 1)/g · Σ (δ − mean δ)·(δ − mean δ)ᵀ · (t(0.975, g − 1)/1.96)²
///
/// The groups are the blocks. For an unknown on which the logs differ by more than their blocks explain, they
/// are the logs. `whole` is the sum of the blocks and of a prior, which keeps it positive definite.
Eigen::MatrixXd jackknifeOf(const Quadratic& whole, const std::vector<Quadratic>& blocks,
                            const std::vector<std::size_t>& logOfBlock);

}  // namespace twinbench

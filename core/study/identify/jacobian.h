#pragma once

#include <Eigen/Core>

#include "core/study/identify/objective.h"

namespace twinbench {

/// Added where zero would be divided by. It is far below any real value.
inline constexpr double tinyDivisor = 1e-300;

/// The difference, in normalised parameters, before anything is known of a parameter's effect.
inline constexpr double firstDifference = 0.01;

inline Eigen::VectorXd vectorOf(const std::vector<double>& values) {
  return Eigen::VectorXd::Map(values.data(), std::ssize(values));
}

enum class Differences { Forward, Central };

/// J = ∂r/∂x by finite differences, for the normalised parameters x at `point`, whose errors are `errors`.
/// Column i is (r(x + hᵢ·eᵢ) − r(x))/hᵢ, or its mean with the backward difference, with h from `steps`.
///
/// A difference turns round at a bound, or where a candidate fails; if both sides fail, the column is zero.
Eigen::MatrixXd jacobianAt(Objective& objective, const Point& point, const Errors& errors,
                           const ResidualsOf& residualsOf, const Eigen::ArrayXd& steps,
                           Differences differences);

}  // namespace twinbench

#pragma once

#include <Eigen/Core>

#include "core/study/objective.h"

namespace twinbench {

enum class Differences { Forward, Central };

/// The change of the terms per unit of each share at `point`, whose errors are `errors`. A
/// difference turns round at a bound, or where a candidate fails; if both sides fail, its column is zero.
Eigen::MatrixXd slopesAt(Objective& objective, const Point& point, const Errors& errors, const TermsOf& weigh,
                         const Eigen::ArrayXd& steps, Differences differences);

}  // namespace twinbench

#pragma once

#include "core/study/identify/objective.h"

namespace twinbench {

/// The objective's best, with a 95 % interval for each parameter. What the data does not settle is added to
/// `warnings`.
///
/// The covariance C is `jackknifeOf` about 20 blocks of time, so errors may be correlated within a block, and
/// between channels. Cᵢᵢ is never less than either of these:
/// - what independent errors would give, s²·(JᵀJ)⁻¹ᵢᵢ with s² = |r|²/(n − p);
/// - the mean square of (JᵀJ)⁻¹·Jᵀr over shifts of r in time. An error of the model that repeats with the
///   motion is alike in every block, and would pull otherwise in another motion.
///
/// Where that leaves the whole range open, the interval comes from a `Profiler`.
std::vector<Estimate> estimatesOf(Objective& objective, Warnings& warnings);

}  // namespace twinbench

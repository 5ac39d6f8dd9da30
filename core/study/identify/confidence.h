#pragma once

#include "core/study/identify/objective.h"

namespace twinbench {

/// The objective's best, with a 95 % interval for each parameter. What the data does not settle is added to
/// `warnings`.
///
/// The covariance is that of a delete-one block jackknife on the linearised problem, so errors may be
/// correlated within a block of time, and between channels. With g ≈ 20 blocks, and Jb and rb the rows of
/// block b,
///
///     δb = (JᵀJ − JbᵀJb)⁻¹·Jbᵀrb                      the estimate's shift when block b is left out
///     C = (g − 1)/g · Σ (δb − mean δ)·(δb − mean δ)ᵀ
///     half-width of parameter i = t(0.975, g − 1)·√Cᵢᵢ
///
/// Cᵢᵢ is never less than it would be for independent errors, s²·(JᵀJ)⁻¹ᵢᵢ with s² = |r|²/(n − p). Where that
/// leaves the whole range open, the interval comes from a `Profiler`.
std::vector<Estimate> estimatesOf(Objective& objective, Warnings& warnings);

}  // namespace twinbench

#pragma once

#include "core/study/robot/mismatch.h"

namespace twinbench {

/// The candidate's fitted values, each with a 95 % interval. One that every joint shares is one estimate.
///
/// A variance is what the data leaves to the prior, plus that of a
/// delete-one jackknife: over the blocks, or over the logs if they differ by more than their blocks explain.
std::vector<Estimate> robotEstimatesOf(Mismatch& mismatch, const Effects& effects, const Candidate& candidate,
                                       const Experiment& before);

/// Positions show a joint's gains, armature and friction only as ratios, unless a gain is known or a weight
/// of known size makes it sag by more than `rmse`. Where neither holds for any joint that shares a fitted
/// stiffness, this marks those values as confounded, gives them their whole range, and warns. A damping gain
/// that is fitted is always confounded with the viscous friction.
void markUnscaled(const Effects& effects, const Candidate& candidate, const Experiment& log, double rmse,
                  Identification& result);

}  // namespace twinbench

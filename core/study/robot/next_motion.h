#pragma once

#include "core/study/robot/mismatch.h"

namespace twinbench {

/// The motion whose log would most narrow what the fit has left unsure.
///
/// It is three multisines, each from one of five bands. A band's information JᵀWJ comes from running the
/// fitted twin, and the bands are taken one by one for the least trace of the covariance, in the priors'
/// units. The command and the twin stay within the positions and the speed that each joint has had in the
/// logs, and the twin's tool stays above the height `floor`. `twin` is a fitting log, with the values that
/// the candidate leaves alone.
std::optional<NextMotion> proposeMotion(Mismatch& mismatch, const Effects& effects,
                                        const Candidate& candidate, const Experiment& twin,
                                        const std::vector<JointSurvey>& joints, double floor);

}  // namespace twinbench

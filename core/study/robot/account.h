#pragma once

// What a robot's fit has found, in words.

#include "core/study/robot/selection.h"

namespace twinbench {

/// A sentence for each effect that was fitted. `before` has the values that the user gave.
std::vector<std::string> accountOf(const Effects& effects, const Candidate& candidate,
                                   const Experiment& before);

/// From the trials of the twin as it was, and as it is fitted. `any` is one of their experiments.
std::vector<JointError> jointErrorsOf(const Experiment& any, const std::vector<Trial>& before,
                                      const std::vector<Trial>& after);

std::string describeMotion(const NextMotion& motion);

/// The last of the structures is the twin without it.
std::string describeLearned(const Identification& result);

/// The joints that the fit predicts worse, and a learned residual that does.
Warnings worsenedBy(const Identification& result);

/// A warning for each effect that the model or the log states, and that has moved further than is likely; and
/// for each whose place others could take.
Warnings standIns(const Effects& effects, const Candidate& candidate,
                  const std::vector<Substitution>& substitutions);

}  // namespace twinbench

#pragma once

// A run that starts from a log's first samples starts with their noise. An integrator or a free joint keeps
// that error for the whole run, and a fit would bend the parameters to undo it. Such an initial state is
// therefore fitted with them, as a nuisance parameter.

#include "core/study/identify/objective.h"

namespace twinbench {

/// The range that the joint's log leaves for its initial position or velocity, about the experiment's value.
/// Nothing if the log leaves no uncertainty, or has no position.
std::optional<VariedParameter> uncertainStart(const Experiment& experiment, const JointSetup& joint,
                                              Quantity quantity);

/// The problem's starts that are not yet `fitted`, and whose uncertainty shows in the errors at these
/// values. The largest effect comes first.
std::vector<VariedParameter> influentialStarts(const FitProblem& problem,
                                               const std::vector<VariedParameter>& fitted,
                                               const std::vector<double>& values,
                                               const std::function<void(const Objective&)>& afterBatch);

}  // namespace twinbench

#pragma once

// Scoring fitted values, after the search is over. Only these functions see the validation data.

#include "core/study/identify/identification.h"

namespace twinbench {

/// The RMSE over all samples of the fit's trials, or of the validation's. There is none if any diverged.
Pooled pool(const std::vector<Trial>& trials, bool validates);

/// With the command taken as each prediction.
std::vector<Trial> asCommanded(std::vector<Trial> trials);

/// The problem's experiments with these values, those of the fit first.
std::vector<Trial> scoreTrials(const FitProblem& problem, const std::vector<double>& values);

/// A structure's errors, from its experiments with these values. The fit, or the validation, has none if any
/// of its runs diverged.
Structure scoreStructure(const std::string& name, const FitProblem& problem,
                         const std::vector<double>& values);

/// Fills in the trials, the pooled errors, the residuals, the coverage and the runs' findings, for the
/// result's estimates.
void addTrials(const FitProblem& problem, Identification& result);

}  // namespace twinbench

#pragma once

// An identification in the form that every study's result has, for the terminal, the store and the report.

#include "core/study/identify/identification.h"
#include "core/study/study_result.h"

namespace twinbench {

/// The number of fitted parameters and the RMSE, or why the fit failed.
std::string summaryOf(const Identification& result);

/// Leaves out the time taken, so that a repeat of the same fit is stored once.
StudyResult studyResultOf(const Identification& result);

/// The inverse of `studyResultOf`, except for what `addTrials` recomputes. Throws InputError if `stored` does
/// not belong to `problem`.
Identification identificationFrom(const StudyResult& stored, const FitProblem& problem);

}  // namespace twinbench

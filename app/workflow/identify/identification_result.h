#pragma once

// An identification in the form that every study's result has, for the terminal, the store and the report.

#include "core/study/identify/identification.h"
#include "core/study/study_result.h"

namespace twinbench {

/// The answer, in a sentence or two.
std::string summaryOf(const Identification& result);

/// It lacks the time taken, so that the same fit is stored once.
StudyResult studyResultOf(const Identification& result);

/// All that `studyResultOf` keeps and `addTrials` does not give. Throws InputError if it does not belong to
/// the study.
Identification identificationFrom(const StudyResult& stored, const FitProblem& study);

}  // namespace twinbench

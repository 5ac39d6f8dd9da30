#pragma once

// What a robot's fit leaves in its logs.

#include "core/study/identify/identification.h"

namespace twinbench {

/// The spans, in any log, where the twin is far further off than it usually is. Only the worst are named. One
/// in which the twin's tool sinks below the real one is called a rest. `floor` is the lowest that the tool
/// went in the fitting logs.
Warnings unexplainedSpans(const FitProblem& problem, const Identification& result, double floor);

/// The logs whose error is several times that of the rest.
Warnings oddLogs(const Identification& result);

}  // namespace twinbench

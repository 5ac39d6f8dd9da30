#pragma once

#include "core/study/tune/gain_judge.h"

namespace twinbench {

/// The tables, charts, data and summary of a tuning that ended with `gains`.
StudyResult reportTuning(const std::vector<PayloadCase>& cases, const std::vector<GainJudge>& judges,
                         const Variant& gains);

}  // namespace twinbench

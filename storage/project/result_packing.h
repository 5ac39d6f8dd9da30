#pragma once

#include <string_view>

#include "core/simulation/run_figures.h"
#include "core/study/study_result.h"

namespace twinbench {

/// All but a sweep's rows. Every number keeps its bits.
std::string packResult(const StudyResult& result);

/// How a result was packed, by the project format that brought that layout.
enum class ResultLayout { Format5, Format6, Current };

/// Only a migration gives a `layout`. Throws InputError.
StudyResult unpackResult(std::string_view bytes, ResultLayout layout = ResultLayout::Current);

std::string packFigures(const RunFigures& figures);
/// Throws InputError.
RunFigures unpackFigures(std::string_view bytes);

}  // namespace twinbench

#pragma once

#include "app/cli/report.h"
#include "core/study/study_result.h"

namespace twinbench::cli {

/// Its data as JSON, and its summary and tables as text.
Report reportOf(const StudyResult& result);

}  // namespace twinbench::cli

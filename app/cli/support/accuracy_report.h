#pragma once

#include "app/cli/support/report.h"
#include "storage/project/project.h"

namespace twinbench::cli {

/// A member for each test that has figures, such as "poses", and `conditions`.
Json jsonOf(const Assessment& assessment);

/// A table for each test. With several assessments, each row says whose it is.
std::string textOf(const std::vector<std::pair<std::string, const Assessment*>>& assessments);

/// A measurement's figures at the top level, and beside `predicted` if that is not null.
Report reportOn(const MeasurementRecord& measurement, const RunRecord* predicted = nullptr);

}  // namespace twinbench::cli

#pragma once

#include <functional>

#include "storage/project/project.h"

namespace twinbench {

struct ReportRequest {
  std::string project;
  std::string out;                 ///< Ends with .pdf or .html.
  std::vector<std::int64_t> runs;  ///< Empty for the latest of each variant of each listed experiment.
  std::string title;               ///< Empty for the project's name.
};

/// The runs that it is of, oldest first. Throws InputError if the request is wrong, or if there are none.
std::vector<RunRecord> runsToReport(const Project& project, const ReportRequest& request);

/// Has the companion program twinbench-report write it, since drawing needs Qt. `whileWaiting` may throw to
/// stop it. Returns the companion's warnings. Throws InputError or WorkError.
Warnings writeReport(const ReportRequest& request, const std::function<void()>& whileWaiting = {});

}  // namespace twinbench

#pragma once

#include <functional>

#include "storage/project/study_record.h"

namespace twinbench {

struct ReportRequest {
  /// Adds run "3" or study "S3".
  void choose(const std::string& item);

  std::string project;
  std::string out;                 ///< Ends with .pdf or .html.
  std::vector<std::int64_t> runs;  ///< Empty for the latest of each variant of each listed experiment.
  std::string title;               ///< Empty for the project's name.
  /// Beside those of the runs' experiments. With neither these nor runs, it has `studiesWithoutRuns`.
  std::vector<std::int64_t> studies;
};

/// Those that no run would bring into a report, unless their experiments are deleted.
std::vector<StudyRecord> studiesWithoutRuns(const Project& project);

/// The studies that it has beside those of its runs' experiments.
std::vector<std::int64_t> studiesToReport(const Project& project, const ReportRequest& request);

/// The runs that it is of, oldest first. Throws InputError if the request is wrong, or if the report would be
/// empty.
std::vector<RunRecord> runsToReport(const Project& project, const ReportRequest& request);

/// Has the companion program twinbench-report write it, since drawing needs Qt. `whileWaiting` may throw to
/// stop it. Returns the companion's warnings. Throws InputError or WorkError.
Warnings writeReport(const ReportRequest& request, const std::function<void()>& whileWaiting = {});

}  // namespace twinbench

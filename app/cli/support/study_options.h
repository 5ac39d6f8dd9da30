#pragma once

#include <functional>

#include "app/cli/support/common_options.h"
#include "app/cli/support/report.h"
#include "app/workflow/studies/study_requests.h"

namespace twinbench::cli {

/// What the command of every kind of study takes. Each option stands in for the value in the study's file.
struct StudyOptions {
  ExperimentOptions source;
  std::string projectPath;
  unsigned threads = 0;
  std::optional<std::uint32_t> seed;
  std::vector<std::string> outputs;
  std::string method;
  std::uint32_t samples = 0;

  /// Only the options that `kind` uses.
  void declare(Options& options, StudyKind kind);
  /// `originals` gets the request's experiments as their files have them. Throws InputError.
  StudyRequest request(StudyKind kind, std::vector<Snapshot>& originals) const;
};

/// Reports a study, stores it if there is a project, and writes its rows if `csv` is not empty. `whenStored`
/// is called once all of it has been written and stored.
Report concludeStudy(const StudyRequest& request, const StudyResult& result, std::optional<Project>& project,
                     const std::string& csv = "", const std::function<void()>& whenStored = {});

}  // namespace twinbench::cli

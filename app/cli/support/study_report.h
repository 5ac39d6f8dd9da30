#pragma once

#include "app/cli/support/report.h"
#include "core/study/study_result.h"
#include "storage/experiment/experiment_spec.h"

namespace twinbench::cli {

/// The result's data as JSON, and its summary and tables as text.
Report reportOf(const StudyResult& result);

/// The proposal as a line of --set options; empty if there is no proposal.
std::string proposalText(const Variant& proposal);

/// With several joints, each has a file of its own: "set.toml" becomes "set-elbow.toml".
std::vector<std::string> setFilesFor(const std::string& out, const std::vector<JointSpec>& joints);

}  // namespace twinbench::cli

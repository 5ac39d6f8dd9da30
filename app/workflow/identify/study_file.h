#pragma once

// What every kind of study reads from its file. Each function throws InputError.

#include "app/workflow/identify/study_setup.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

TomlNode parseStudyFile(const std::string& path);

/// All but the validation data and the start, which only an identification has.
StudySetup readStudy(const TomlNode& top, const std::string& path);

/// An identification's set-up, as the keys of its file. `names` stand for the files of the fit's experiments,
/// and then of the validation's.
std::string writeSetup(const StudySetup& study, const std::vector<std::string>& names);
StudySetup readSetup(const std::string& text, const std::map<std::string, ExperimentBundle>& experiments);

/// One [[parameter]] table.
VariedParameter readVariedParameter(const TomlNode& table, const ExperimentBundle& bundle);

std::string writeVariedParameters(const std::vector<VariedParameter>& parameters);

/// 0.05, or "5 %".
double readShare(const TomlNode& node);

}  // namespace twinbench

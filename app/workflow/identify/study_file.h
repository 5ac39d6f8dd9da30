#pragma once

// Reading and writing the StudySetup in a study's file. Each function throws InputError.

#include "app/workflow/identify/study_setup.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

TomlNode parseStudyFile(const std::string& path);

/// Reads all but the keys `validate` and `start`, which only an identification has.
StudySetup readStudySetup(const TomlNode& top, const std::string& path);

/// An identification's setup, as the keys of its file. `names` stand for the files of the fit's experiments,
/// and then of the validation's.
std::string writeSetup(const StudySetup& setup, const std::vector<std::string>& names);
StudySetup readSetup(const std::string& text, const std::map<std::string, ExperimentBundle>& experiments);

/// One [[parameter]] table.
VariedParameter readVariedParameter(const TomlNode& table, const ExperimentBundle& bundle);

std::string writeVariedParameters(const std::vector<VariedParameter>& parameters);

/// A fraction in [0, 1), written as 0.05 or as "5 %".
double readFraction(const TomlNode& node);

}  // namespace twinbench

#pragma once

// What every kind of study reads from its file. Each function throws InputError.

#include "app/workflow/studies.h"
#include "storage/experiment/toml_node.h"

namespace twinbench {

TomlNode parseStudyFile(const std::string& path, std::vector<std::string>* pathsRead);

/// All but the validation data and the start, which only an identification has.
StudyBundle readStudy(const TomlNode& top, const std::string& path, std::vector<std::string>* pathsRead);

/// One [[parameter]] table.
StudyParameter readStudyParameter(const TomlNode& table, const ExperimentBundle& bundle);

/// 0.05, or "5 %".
double readShare(const TomlNode& node);

}  // namespace twinbench

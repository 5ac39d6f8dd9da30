#pragma once

#include "core/study/study_result.h"

namespace twinbench {

/// The README of an export. `fmus` are the paths of its FMUs in it, and the first is of an actuator alone.
std::string exportGuide(const std::string& name, const std::vector<std::string>& fmus,
                        const StudyResult& result);

}  // namespace twinbench

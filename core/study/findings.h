#pragma once

// What to tell the user of a parameter that the data did not settle.

#include "core/study/study.h"

namespace twinbench {

std::string unexcitedWarning(const StudyParameter& parameter);
std::string confoundedWarning(const std::vector<std::string>& names);
std::string boundWarning(const StudyParameter& parameter, bool atLowerEnd);

}  // namespace twinbench

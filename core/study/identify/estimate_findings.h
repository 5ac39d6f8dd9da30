#pragma once

// What to tell the user of a parameter that the data did not settle.

#include "core/study/varied_parameter.h"

namespace twinbench {

Finding unexcitedFinding(const VariedParameter& parameter);
/// With one name, other parameters that are not known stand in for it.
Finding confoundedFinding(const std::vector<std::string>& names);
Finding boundFinding(const VariedParameter& parameter, bool atLowerEnd);
/// The data shows that it is above `limit`, or below it, but not how far.
Finding oneSidedFinding(const VariedParameter& parameter, double limit, bool isAbove);

}  // namespace twinbench

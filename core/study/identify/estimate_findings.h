#pragma once

// What to tell the user of a parameter that the data did not settle.

#include "core/study/varied_parameter.h"

namespace twinbench {

Finding unexcitedFinding(const VariedParameter& parameter);
/// With a single name, the parameters that it is confounded with are not known.
Finding confoundedFinding(const std::vector<std::string>& names);
Finding boundFinding(const VariedParameter& parameter, bool atLowerEnd);
/// The data shows that the parameter is above `limit`, or below it, but not how far.
Finding oneSidedFinding(const VariedParameter& parameter, double limit, bool isAbove);

}  // namespace twinbench

#pragma once

#include <string>
#include <string_view>

#include "core/base/table.h"

namespace twinbench {

/// The display name of "[JOINT:]PATH", which the gain panel shows too: "Rotor inertia" for
/// "elbow:motor.inertia". Empty if there is no such parameter.
std::string_view parameterLabel(std::string_view name);

/// Takes a table whose rows each begin with a "[JOINT:]PATH", and puts a column of those labels before them.
Table withParameterLabels(Table table);

}  // namespace twinbench

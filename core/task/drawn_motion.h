#pragma once

// A task whose tool follows segments, coordinate by coordinate.

#include "core/task/task.h"

namespace twinbench {

/// In the order of `toolAxisNames`.
std::array<double, 6> coordinatesOf(const Placement& placement);

/// Where the tool is to be at each multiple of 1/`rate` s, from 0 until its longest axis has ended. An axis
/// with no segments stays as in `start`. Throws InputError.
std::vector<Placement> sampleAxes(const ToolAxes& axes, const Placement& start, double rate);

}  // namespace twinbench

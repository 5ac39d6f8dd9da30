#pragma once

#include "core/task/inverse_kinematics.h"
#include "core/task/tool_motion.h"

namespace twinbench {

/// Puts the arm at `target`, as near to its present positions as it finds, and makes that its posture. Throws
/// InputError, which names the point and says how far out it is.
void startAt(InverseKinematics& arm, const Placement& target, bool orients, const std::string& name);

/// The joints' positions at 1/`rate` s, 2/`rate` s and so on into the stroke, until it has ended. The arm is
/// left at the end. Throws InputError if a point is out of reach, or if a joint would have to jump.
std::vector<std::vector<double>> followStroke(InverseKinematics& arm, const Stroke& stroke, bool orients,
                                              double rate);

}  // namespace twinbench

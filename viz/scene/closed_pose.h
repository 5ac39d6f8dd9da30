#pragma once

#include <span>

#include "core/mechanism/mechanism.h"

namespace twinbench {

/// The widest gap of the model's closed loops in this pose, which is MuJoCo's qpos, in m.
double widestGap(const Mechanism& mechanism, std::span<const double> pose);

/// If a loop is open by enough to be seen, moves the joints that do not lead so as to close it. The pose
/// stays as it is if they cannot.
void closeOpenLoops(const Mechanism& mechanism, const std::vector<std::string>& leaders,
                    std::span<double> pose);

}  // namespace twinbench

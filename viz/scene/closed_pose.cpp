#include "viz/scene/closed_pose.h"

namespace twinbench {

void closeOpenLoops(const Mechanism& mechanism, const std::vector<std::string>& leaders,
                    std::span<double> pose) {
  // A run's own pose is left alone: it also holds the degrees of freedom that no driven joint decides.
  constexpr double minVisibleGap = 1e-4;  // As a fraction of the model's extent (heuristic).
  if (largestGap(mechanism, pose) > minVisibleGap * mechanism.extent()) {
    LoopClosure(mechanism, leaders).close(pose);
  }
}

}  // namespace twinbench

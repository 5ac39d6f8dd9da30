#include "viz/scene/closed_pose.h"

#include <mujoco/mujoco.h>

#include <algorithm>

#include "core/mechanism/loop_closure.h"

namespace twinbench {

double widestGap(const Mechanism& mechanism, std::span<const double> pose) {
  const mjModel& model = mechanism.model();
  const DataHandle data(mj_makeData(&model));
  std::copy(pose.begin(), pose.end(), data->qpos);
  mj_kinematics(&model, data.get());
  double widest = 0;
  for (const int loop : mechanism.loops()) {
    widest = std::max(widest, gapOf(model, *data, loop).norm());
  }
  return widest;
}

void closeOpenLoops(const Mechanism& mechanism, const std::vector<std::string>& leaders,
                    std::span<double> pose) {
  // A run's own pose is left alone: it also holds the freedoms that no driven joint decides.
  constexpr double visibleShare = 1e-4;
  if (widestGap(mechanism, pose) > visibleShare * mechanism.extent()) {
    LoopClosure(mechanism, leaders).close(pose);
  }
}

}  // namespace twinbench

#include "core/mechanism/dry_friction.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <cmath>

namespace twinbench {
namespace {

constexpr int mostSweeps = 100;
constexpr double settled = 1e-12;  // The change in a sweep, relative to the limit.

}  // namespace

DryFriction::DryFriction(const mjModel& model, std::vector<int> dofs)
    : dofs_(std::move(dofs)),
      limits_(dofs_.size()),
      torques_(dofs_.size()),
      loads_((dofs_.size() + 1) * model.nv),
      responses_(loads_.size()) {
  for (std::size_t i = 0; i < dofs_.size(); ++i) {
    loads_[(i + 1) * model.nv + dofs_[i]] = 1.0;
  }
}

void DryFriction::apply(const mjModel& model, mjData& data) {
  if (std::all_of(limits_.begin(), limits_.end(), [](double limit) { return limit == 0; })) {
    return;
  }
  mj_fwdActuation(&model, &data);
  for (int dof = 0; dof < model.nv; ++dof) {
    loads_[dof] =
        data.qfrc_passive[dof] - data.qfrc_bias[dof] + data.qfrc_applied[dof] + data.qfrc_actuator[dof];
  }
  const std::size_t count = dofs_.size();
  mj_solveM(&model, &data, responses_.data(), loads_.data(), static_cast<int>(count) + 1);

  for (int sweep = 0; sweep < mostSweeps; ++sweep) {
    bool changed = false;
    for (std::size_t i = 0; i < count; ++i) {
      const double* inverseMass = &responses_[(i + 1) * model.nv];
      double excess = data.qvel[dofs_[i]] / model.opt.timestep + responses_[dofs_[i]];
      for (std::size_t j = 0; j < count; ++j) {
        excess += j == i ? 0.0 : inverseMass[dofs_[j]] * torques_[j];
      }
      const double torque = std::clamp(-excess / inverseMass[dofs_[i]], -limits_[i], limits_[i]);
      changed = changed || std::abs(torque - torques_[i]) > settled * limits_[i];
      torques_[i] = torque;
    }
    if (!changed || count == 1) {
      break;
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    data.qfrc_applied[dofs_[i]] += torques_[i];
  }
}

}  // namespace twinbench

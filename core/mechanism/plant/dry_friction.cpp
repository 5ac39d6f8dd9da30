#include "core/mechanism/plant/dry_friction.h"

#include <mujoco/mujoco.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace twinbench {
namespace {

// Heuristics.
constexpr int stepsPerResponse = 32;      // How long h·M⁻¹ is reused while constraints act.
constexpr double sweepTolerance = 1e-12;  // A fraction of the friction's limit.
constexpr double coarseTolerance = 1e-4;
constexpr double minStepWithCoupledDamping = 1.5e-4;  // s
constexpr int maxFreeSweeps = 100;
constexpr int maxConstrainedSweeps = 2;

}  // namespace

void FrictionProblem::solve(double tolerance, int maxSweeps) const {
  const std::size_t count = limits.size();
  bool changed = true;
  for (int sweep = 0; changed && sweep < maxSweeps; ++sweep) {
    changed = false;
    for (std::size_t place = 0; place < count; ++place) {
      const std::size_t joint = sweep % 2 == 0 ? place : count - 1 - place;
      const double* row = &response[joint * stride];
      const double torque =
          std::clamp(torques[joint] - velocities[joint] / row[joint], -limits[joint], limits[joint]);
      // A stuck joint may be a little off, but one that breaks away must get its whole friction.
      const double slack = std::abs(torque) < limits[joint] ? tolerance * limits[joint] : 0.0;
      if (const double change = torque - torques[joint]; std::abs(change) > slack) {
        changed = true;
        torques[joint] = torque;
        Eigen::VectorXd::Map(velocities.data(), std::ssize(velocities)) +=
            change * Eigen::VectorXd::Map(row, std::ssize(velocities));
      }
    }
  }
}

DryFriction::DryFriction(const mjModel& model, std::vector<int> dofs)
    : dofs_(std::move(dofs)),
      limits_(dofs_.size()),
      torques_(dofs_.size()),
      velocities_(dofs_.size()),
      response_(dofs_.size() * dofs_.size()),
      forces_(model.nv),
      accelerations_(model.nv) {}

void DryFriction::measureResponse(const mjModel& model, mjData& data) {
  for (std::size_t row = 0; row < dofs_.size(); ++row) {
    std::ranges::fill(accelerations_, 0.0);
    accelerations_[dofs_[row]] = model.opt.timestep;
    mj_solveM(&model, &data, accelerations_.data(), accelerations_.data(), 1);
    for (std::size_t column = 0; column < dofs_.size(); ++column) {
      response_[row * dofs_.size() + column] = accelerations_[dofs_[column]];
    }
  }
  stepsUntilStale_ = stepsPerResponse;
}

/// Implicit damping D takes h²·M⁻¹·D·a from the velocities. At a long step, what the other joints' damping
/// takes would make a stuck joint creep. `forces_` give the accelerations a.
void DryFriction::addOthersDamping(const mjModel& model, mjData& data) {
  mj_solveM(&model, &data, forces_.data(), forces_.data(), 1);
  for (int dof = 0; dof < model.nv; ++dof) {
    forces_[dof] *= model.opt.timestep * model.dof_damping[dof];
  }
  mj_solveM(&model, &data, accelerations_.data(), forces_.data(), 1);
  for (std::size_t i = 0; i < dofs_.size(); ++i) {
    const double own = response_[i * dofs_.size() + i] * forces_[dofs_[i]];
    velocities_[i] -= model.opt.timestep * accelerations_[dofs_[i]] - own;
  }
}

/// Whether every joint goes on sliding against its whole friction, so that there is nothing to solve.
bool DryFriction::allSlide(std::span<const double> velocities) const {
  for (std::size_t i = 0; i < dofs_.size(); ++i) {
    if (torques_[i] != std::copysign(limits_[i], -velocities[i])) {
      return false;
    }
  }
  return true;
}

void DryFriction::solve(std::span<const double> response, std::span<double> velocities) {
  if (!allSlide(velocities)) {
    FrictionProblem{response, dofs_.size(), limits_, torques_, velocities}.solve(coarseTolerance,
                                                                                 maxConstrainedSweeps);
  }
}

void DryFriction::apply(const mjModel& model, mjData& data) {
  if (std::all_of(limits_.begin(), limits_.end(), [](double limit) { return limit == 0; })) {
    return;
  }
  const bool constrained = data.nefc > 0;
  for (int dof = 0; dof < model.nv; ++dof) {
    forces_[dof] = data.qfrc_passive[dof] - data.qfrc_bias[dof] + data.qfrc_applied[dof] +
                   data.qfrc_actuator[dof] + (constrained ? data.qfrc_constraint[dof] : 0.0);
  }
  for (std::size_t i = 0; i < dofs_.size(); ++i) {
    forces_[dofs_[i]] += torques_[i];
  }
  mj_solveM(&model, &data, accelerations_.data(), forces_.data(), 1);
  for (std::size_t i = 0; i < dofs_.size(); ++i) {
    velocities_[i] = data.qvel[dofs_[i]] + model.opt.timestep * accelerations_[dofs_[i]];
  }

  if (!allSlide(velocities_)) {
    // A fine answer is wasted on a problem that has last step's constraint forces in it.
    if (!constrained || stepsUntilStale_ <= 0) {
      measureResponse(model, data);
    }
    const FrictionProblem problem{response_, dofs_.size(), limits_, torques_, velocities_};
    const int maxSweeps = constrained ? maxConstrainedSweeps : maxFreeSweeps;
    if (model.opt.timestep > minStepWithCoupledDamping) {
      const auto addFriction = [&](double sign) {
        for (std::size_t i = 0; i < dofs_.size(); ++i) {
          forces_[dofs_[i]] += sign * torques_[i];
        }
      };
      addFriction(-1);
      problem.solve(sweepTolerance, maxSweeps);
      addFriction(1);
      addOthersDamping(model, data);
    }
    problem.solve(sweepTolerance, maxSweeps);
  }
  --stepsUntilStale_;
  for (std::size_t i = 0; i < dofs_.size(); ++i) {
    data.qfrc_applied[dofs_[i]] += torques_[i];
  }
}

}  // namespace twinbench

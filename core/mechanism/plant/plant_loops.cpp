// The parts of a Plant that only closed loops need. With q̇ = G·u̇ for the leaders u, and q̈ = G·ü + d,
//     Gᵀ·M·G·ü + Gᵀ·(M·d + bias) = τ.

#include <mujoco/mujoco.h>

#include <Eigen/Cholesky>
#include <utility>

#include "core/mechanism/plant/plant.h"

namespace twinbench {

void Plant::closeLoops() {
  if (closure_ && closure_->close({data_->qpos, static_cast<std::size_t>(model_->nq)})) {
    closure_->completeVelocity({data_->qvel, static_cast<std::size_t>(model_->nv)});
  }
}

/// A follower is left with a mass of 1 and no coupling, so that the matrix can still be inverted.
void Plant::reduceToLeaders() {
  if (!closure_) {
    return;
  }
  const auto count = static_cast<int>(model_->nv);
  Eigen::Map<Eigen::MatrixXd> mass(scratch_.data(), count, count);
  Eigen::Map<Eigen::VectorXd> bias(&scratch_[mass.size()], count);
  Eigen::MatrixXd motions(count, count);
  for (int dof = 0; dof < count; ++dof) {
    motions.col(dof) = Eigen::VectorXd::Map(closure_->motionOf(dof).data(), count);
  }
  const std::vector<double> drift = closure_->drift({data_->qvel, static_cast<std::size_t>(count)});
  bias = motions.transpose() * (bias + mass * Eigen::VectorXd::Map(drift.data(), count)).eval();
  mass = motions.transpose() * (mass * motions).eval();
  for (int dof = 0; dof < count; ++dof) {
    if (closure_->follows(dof)) {
      mass(dof, dof) += 1;
    }
  }
}

std::vector<double> Plant::apparentInertiasInLoops() {
  std::vector<double> held(joints_.size() * joints_.size());
  std::vector<double> inertias(joints_.size());
  rigidBodyTerms(held, inertias);
  const Eigen::MatrixXd response =
      Eigen::MatrixXd(Eigen::MatrixXd::Map(scratch_.data(), model_->nv, model_->nv))
          .ldlt()
          .solve(Eigen::MatrixXd::Identity(model_->nv, model_->nv));
  for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
    inertias[joint] = 1 / response(joints_[joint].dof, joints_[joint].dof);
  }
  return inertias;
}

void Plant::measureLoopGaps() {
  for (const int loop : loops_) {
    recentGap_ = std::max(recentGap_, gapOf(*model_, *data_, loop).norm());
  }
}

double Plant::takeLoopGap() {
  largestGap_ = std::max(largestGap_, recentGap_);
  return std::exchange(recentGap_, 0.0);
}

std::optional<double> Plant::largestLoopGap() const {
  return loops_.empty() ? std::nullopt : std::optional(std::max(largestGap_, recentGap_));
}

}  // namespace twinbench

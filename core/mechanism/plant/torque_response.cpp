#include "core/mechanism/plant/torque_response.h"

#include <mujoco/mujoco.h>

#include <algorithm>

namespace twinbench {
namespace {

/// Whether the row's force changes with the acceleration. Of a contact that slides on an elliptic cone, that
/// is taken to be the normal alone.
bool holds(const mjData& data, int row) {
  return data.efc_state[row] == mjCNSTRSTATE_QUADRATIC ||
         (data.efc_state[row] == mjCNSTRSTATE_CONE && data.contact[data.efc_id[row]].efc_address == row);
}

std::size_t signatureOf(const mjData& data) {
  std::size_t signature = data.nefc;
  for (int row = 0; row < data.nefc; ++row) {
    signature = 31 * signature + 2 * static_cast<std::size_t>(data.efc_id[row]) + (holds(data, row) ? 1 : 0);
  }
  return signature;
}

/// The entries of a row of the constraints' Jacobian that are not zero, in the order of their columns.
void readRow(const mjModel& model, const mjData& data, int row,
             std::vector<std::pair<int, double>>& entries) {
  entries.clear();
  const bool sparse = mj_isSparse(&model) != 0;
  const std::ptrdiff_t first = sparse ? data.efc_J_rowadr[row] : row * model.nv;
  for (int i = 0; i < (sparse ? data.efc_J_rownnz[row] : model.nv); ++i) {
    if (data.efc_J[first + i] != 0) {
      entries.emplace_back(sparse ? data.efc_J_colind[first + i] : i, data.efc_J[first + i]);
    }
  }
}

}  // namespace

TorqueResponse::TorqueResponse(const mjModel& model, std::vector<int> dofs)
    : joints_(std::ssize(dofs)),
      dofs_(std::move(dofs)),
      hessian_(model.nv, model.nv),
      velocities_(joints_, joints_) {
  for (int dof = 0; dof < model.nv; ++dof) {
    if (model.dof_damping[dof] > 0 && std::ranges::count(dofs_, dof) == 0) {
      dofs_.push_back(dof);
    }
  }
  accelerations_.setZero(model.nv, std::ssize(dofs_));
  scratch_.resize(std::ssize(dofs_) - joints_);
  entries_.reserve(model.nv);
  forces_.resize(model.nv, joints_);
}

void TorqueResponse::measure(const mjModel& model, mjData& data) {
  const double step = model.opt.timestep;
  mj_fullM(&model, &data, hessian_.data());
  hessian_.diagonal() += step * Eigen::VectorXd::Map(model.dof_damping, model.nv);
  for (int row = 0; row < data.nefc; ++row) {
    if (holds(data, row)) {
      readRow(model, data, row, entries_);
      for (std::size_t i = 0; i < entries_.size(); ++i) {
        double* column = &hessian_(0, entries_[i].first);
        const double weight = data.efc_D[row] * entries_[i].second;
        for (std::size_t j = i; j < entries_.size(); ++j) {
          column[entries_[j].first] += weight * entries_[j].second;
        }
      }
    }
  }
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> factor(hessian_);
  accelerations_.setZero();
  for (Eigen::Index joint = 0; joint < accelerations_.cols(); ++joint) {
    accelerations_(dofs_[joint], joint) = 1;
  }
  factor.solveInPlace(accelerations_);
  for (Eigen::Index joint = 0; joint < joints_; ++joint) {
    velocities_.row(joint) = step * accelerations().row(dofs_[joint]);
  }
  dampingRate_ = 0;
  for (Eigen::Index other = joints_; other < accelerations_.cols(); ++other) {
    dampingRate_ =
        std::max(dampingRate_, model.dof_damping[dofs_[other]] * accelerations_(dofs_[other], other));
  }
  measureForces(model, data);
  signature_ = signatureOf(data);
}

void TorqueResponse::measureForces(const mjModel& model, const mjData& data) {
  if (forces_.rows() < data.nefc) {
    forces_.resize(2L * data.nefc, joints_);
  }
  forces_.topRows(data.nefc).setZero();
  for (int row = 0; row < data.nefc; ++row) {
    if (holds(data, row)) {
      readRow(model, data, row, entries_);
      for (const auto& [dof, value] : entries_) {
        forces_.row(row) -= data.efc_D[row] * value * accelerations().row(dof);
      }
    }
  }
}

void TorqueResponse::dampOthers(const mjModel& model, Eigen::VectorXd& accelerations) {
  for (Eigen::Index other = 0; other < scratch_.size(); ++other) {
    const int dof = dofs_[joints_ + other];
    scratch_[other] = model.opt.timestep * model.dof_damping[dof] * accelerations[dof];
  }
  accelerations.noalias() -= accelerations_.rightCols(scratch_.size()) * scratch_;
}

bool TorqueResponse::fits(const mjData& data) const {
  return signatureOf(data) == signature_;
}

bool TorqueResponse::releases(const mjData& data, const Eigen::VectorXd& torques, bool withContacts) const {
  const int first = data.ne + data.nf;
  for (int row = first; row < (withContacts ? data.nefc : first + data.nl); ++row) {
    // Of an elliptic cone, only the first row is a normal force.
    const bool isOneSided =
        data.efc_type[row] != mjCNSTR_CONTACT_ELLIPTIC || data.contact[data.efc_id[row]].efc_address == row;
    if (isOneSided && data.efc_force[row] + forces_.row(row).dot(torques) < 0) {
      return true;
    }
  }
  return false;
}

void TorqueResponse::apply(const Eigen::VectorXd& torques, mjData& data) const {
  Eigen::VectorXd::Map(data.qacc, accelerations_.rows()).noalias() += accelerations() * torques;
  if (data.nefc > 0) {
    Eigen::VectorXd::Map(data.efc_force, data.nefc).noalias() += forces_.topRows(data.nefc) * torques;
  }
}

}  // namespace twinbench

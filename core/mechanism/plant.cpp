#include "core/mechanism/plant.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"

namespace twinbench {
namespace {

constexpr double runawaySpeed = 1e6;  // rad/s or m/s
constexpr int switchedOffGroup = 30;  // The last actuator group that MuJoCo can disable.

std::vector<int> dofsOf(const mjModel& model, const std::vector<DrivenJoint>& joints) {
  std::vector<int> dofs;
  dofs.reserve(joints.size());
  for (const DrivenJoint& driven : joints) {
    dofs.push_back(model.jnt_dofadr[driven.joint.id]);
  }
  return dofs;
}

std::string nameOrNumber(const mjModel& model, mjtObj type, int id) {
  const char* name = mj_id2name(&model, type, id);
  return name != nullptr ? name : fmt::format("{}#{}", mju_type2Str(type), id);
}

}  // namespace

Plant::Plant(const Mechanism& mechanism, const ParameterValues& bodyValues,
             const std::vector<DrivenJoint>& joints, double step)
    : model_(mj_copyModel(nullptr, &mechanism.model())),
      data_(mj_makeData(model_.get())),
      friction_(*model_, dofsOf(*model_, joints)) {
  configureOptions(step);
  applyBodyValues(*model_, bodyValues);
  switchOffActuators(joints);
  for (const DrivenJoint& driven : joints) {
    attach(driven);
  }
  mj_setConst(model_.get(), data_.get());
  mj_resetData(model_.get(), data_.get());
  for (std::size_t i = 0; i < joints.size(); ++i) {
    data_->qpos[model_->jnt_qposadr[joints[i].joint.id]] = joints[i].position;
    data_->qvel[joints_[i].dof] = joints[i].velocity;
    setFriction(i, 0.0, 0.0);
  }
}

void Plant::configureOptions(double step) {
  mjOption& options = model_->opt;
  options.timestep = step;
  options.disableflags |= mjDSBL_AUTORESET | mjDSBL_SENSOR;
  if ((options.disableflags & mjDSBL_DAMPER) != 0) {
    warnings_.emplace_back("The model disables dampers, so friction.viscous has no effect.");
  }
  options.enableflags &= ~mjENBL_SLEEP;
  if (options.integrator == mjINT_RK4) {
    options.integrator = mjINT_EULER;
    warnings_.emplace_back(
        "The model asks for RK4, which cannot take a sampled controller. Semi-implicit Euler is used.");
  }
}

void Plant::attach(const DrivenJoint& driven) {
  const std::ptrdiff_t dof = model_->jnt_dofadr[driven.joint.id];
  const Joint& joint =
      joints_.emplace_back(Joint{.dof = static_cast<int>(dof),
                                 .ownCoulomb = model_->dof_frictionloss[dof],
                                 .ownViscous = model_->dof_damping[dof],
                                 .position = data_->qpos + model_->jnt_qposadr[driven.joint.id],
                                 .velocity = data_->qvel + dof});
  if (driven.inertia > 0 && (model_->dof_armature[dof] > 0 || joint.ownCoulomb > 0 || joint.ownViscous > 0)) {
    warnings_.push_back(
        fmt::format("{}: the model gives this joint armature {:g}, frictionloss {:g} and damping {:g}, and "
                    "the actuator's "
                    "are added. If the model's stand for the actuator, remove them, or they count twice.",
                    driven.joint.name, model_->dof_armature[dof], joint.ownCoulomb, joint.ownViscous));
  }
  model_->dof_armature[dof] += driven.inertia;

  // As hard as MuJoCo allows, for the steps in which friction is one of its constraints.
  const std::array<double, mjNREF> reference{2 * model_->opt.timestep, 1.0};
  const std::array<double, mjNIMP> impedance{mjMAXIMP, mjMAXIMP, 0.001, 0.5, 2.0};
  std::copy(reference.begin(), reference.end(), model_->dof_solref + mjNREF * dof);
  std::copy(impedance.begin(), impedance.end(), model_->dof_solimp + mjNIMP * dof);
}

void Plant::switchOffActuators(const std::vector<DrivenJoint>& joints) {
  std::vector<std::string> remaining;
  for (std::ptrdiff_t id = 0; id < model_->nactuator; ++id) {
    const int type = model_->actuator_trntype[id];
    const bool replaced = (type == mjTRN_JOINT || type == mjTRN_JOINTINPARENT) &&
                          std::any_of(joints.begin(), joints.end(), [&](const DrivenJoint& driven) {
                            return driven.joint.id == model_->actuator_trnid[2 * id];
                          });
    if (!replaced) {
      remaining.push_back(nameOrNumber(*model_, mjOBJ_ACTUATOR, static_cast<int>(id)));
      continue;
    }
    model_->opt.disableactuator |= 1 << switchedOffGroup;
    model_->actuator_group[id] = switchedOffGroup;
    model_->actuator_forcelimited[id] = false;
    model_->actuator_armature[id] = 0.0;
    model_->actuator_damping[id] = 0.0;
    std::fill_n(model_->actuator_dampingpoly + mjNPOLY * id, mjNPOLY, 0.0);
  }
  if (!remaining.empty()) {
    warnings_.push_back(fmt::format(
        "The model's other actuators stay in place, with their controls at zero: {}.", join(remaining)));
  }
}

void Plant::setFriction(std::size_t joint, double coulomb, double viscous) {
  friction_.setLimit(joint, joints_[joint].ownCoulomb + coulomb);
  model_->dof_damping[joints_[joint].dof] = joints_[joint].ownViscous + viscous;
  useFrictionConstraints(constrained_);
}

void Plant::useFrictionConstraints(bool use) {
  constrained_ = use && (model_->opt.disableflags & mjDSBL_FRICTIONLOSS) == 0;
  frictionRows_ = 0;
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    const double limit = constrained_ ? friction_.limit(i) : 0.0;
    model_->dof_frictionloss[joints_[i].dof] = limit;
    frictionRows_ += limit > 0 ? 1 : 0;
  }
}

void Plant::step() {
  mj_step1(model_.get(), data_.get());
  // Friction and other constraints push on each other, so while there are any, MuJoCo solves them together.
  if (const bool others = data_->nefc > frictionRows_; others != constrained_) {
    const int rowsBefore = frictionRows_;
    useFrictionConstraints(others);
    if (frictionRows_ != rowsBefore) {
      mj_step1(model_.get(), data_.get());
    }
  }
  for (const Joint& joint : joints_) {
    data_->qfrc_applied[joint.dof] = joint.torque;
  }
  if (!constrained_) {
    friction_.apply(*model_, *data_);
  }
  mj_step2(model_.get(), data_.get());
}

std::span<const double> Plant::coordinates() const {
  return {data_->qpos, static_cast<std::size_t>(model_->nq)};
}

SolverLoad Plant::solverLoad() const {
  return {data_->ncon, data_->nefc, data_->nefc > 0 ? data_->solver_niter[0] : 0};
}

std::optional<std::string> Plant::runawayJoint() const {
  const std::span<const double> speeds(data_->qvel, model_->nv);
  if (std::all_of(speeds.begin(), speeds.end(),
                  [](double speed) { return std::abs(speed) < runawaySpeed; })) {
    return std::nullopt;
  }
  // One bad torque spoils every speed in its tree, so blame that first, and else the fastest joint.
  const auto badTorque = std::find_if(joints_.begin(), joints_.end(),
                                      [](const Joint& joint) { return !std::isfinite(joint.torque); });
  const auto fastest = std::max_element(speeds.begin(), speeds.end(), [](double left, double right) {
    return !std::isnan(left) && !(std::abs(left) >= std::abs(right));
  });
  const auto dof = badTorque != joints_.end() ? badTorque->dof : fastest - speeds.begin();
  return nameOrNumber(*model_, mjOBJ_JOINT, model_->dof_jntid[dof]);
}

Warnings Plant::warnings() const {
  Warnings all = warnings_;
  for (const mjtWarning kind : {mjWARN_INERTIA, mjWARN_CONTACTFULL, mjWARN_CNSTRFULL}) {
    if (data_->warning[kind].number > 0) {
      all.push_back(std::string("MuJoCo: ") + mju_warningText(kind, data_->warning[kind].lastinfo));
    }
  }
  return all;
}

}  // namespace twinbench

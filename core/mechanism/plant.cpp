#include "core/mechanism/plant.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "core/mechanism/kinematics.h"
#include "core/mechanism/plant_fittings.h"

namespace twinbench {
namespace {

constexpr int switchedOffGroup = 30;    // The last actuator group that MuJoCo can disable.
constexpr double tolerableGap = 10e-6;  // m

std::vector<int> dofsOf(const mjModel& model, const std::vector<DrivenJoint>& joints) {
  std::vector<int> dofs;
  dofs.reserve(joints.size());
  for (const DrivenJoint& driven : joints) {
    dofs.push_back(model.jnt_dofadr[driven.joint.id]);
  }
  return dofs;
}

/// A force or torque sensor's z, as MuJoCo works it out. Sensors as a whole are off, to save their time.
double readingOf(const mjModel& model, const mjData& data, int sensor) {
  const std::ptrdiff_t site = model.sensor_objid[sensor];
  const std::ptrdiff_t body = model.site_bodyid[site];
  std::array<double, 6> wrench{};
  mju_transformSpatial(wrench.data(), data.cfrc_int + 6 * body, 1, data.site_xpos + 3 * site,
                       data.subtree_com + std::ptrdiff_t{3} * model.body_rootid[body],
                       data.site_xmat + 9 * site);
  return wrench[model.sensor_type[sensor] == mjSENS_FORCE ? 5 : 2];
}

}  // namespace

Plant::Plant(const Mechanism& mechanism, const ParameterValues& bodyValues,
             const std::vector<DrivenJoint>& joints, double step, const Fittings& fittings)
    : model_(mj_copyModel(nullptr, &mechanism.model())),
      data_(mj_makeData(model_.get())),
      friction_(*model_, dofsOf(*model_, joints)),
      scratch_((model_->nv + 1) * model_->nv) {
  configureOptions(step);
  applyBodyValues(*model_, bodyValues);

  if (fittings.tool) {
    addPayload(*model_, mechanism, *fittings.tool);
  }
  model_->opt.disableflags |= fittings.contacts ? 0 : mjDSBL_CONTACT;
  std::map<std::string, double> positions;
  for (const DrivenJoint& driven : joints) {
    attach(driven);
    joints_.back().loadCell = mechanism.loadCellOf(driven.joint.name);
    positions[driven.joint.name] = driven.position;
  }
  switchOffActuators(mechanism);
  mj_setConst(model_.get(), data_.get());
  mj_resetData(model_.get(), data_.get());
  setPose(startingPose(mechanism, fittings, positions));
  restrainIdleJoints(*model_, *data_, mechanism, fittings);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    setState(i, joints[i].position, joints[i].velocity);
    setFriction(i, joints[i].coulomb, joints[i].viscous);
  }
  if (loops_ = mechanism.loops(); !loops_.empty()) {
    closure_.emplace(mechanism, leadingJoints(fittings, positions));
    closeLoops();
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
  const bool hasFriction = (model_->opt.disableflags & (mjDSBL_FRICTIONLOSS | mjDSBL_CONSTRAINT)) == 0;
  const Joint& joint =
      joints_.emplace_back(Joint{.info = driven.joint,
                                 .dof = static_cast<int>(dof),
                                 .ownCoulomb = hasFriction ? model_->dof_frictionloss[dof] : 0.0,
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
  if (model_->jnt_actfrclimited[driven.joint.id]) {
    warnings_.push_back(driven.joint.name +
                        ": the model's actuatorfrcrange is not applied. The actuator's own limits are.");
    model_->jnt_actfrclimited[driven.joint.id] = false;
  }
  const std::ptrdiff_t id = driven.joint.id;
  if (const double* range = model_->jnt_range + 2 * id;
      model_->jnt_limited[id] && (driven.position < range[0] || driven.position > range[1])) {
    warnings_.push_back(
        fmt::format("{} starts at {:g}, outside its range of {:g} to {:g}, and will be thrown back. Set its "
                    "initial_position.",
                    driven.joint.name, driven.position, range[0], range[1]));
  }
  model_->dof_armature[dof] += driven.inertia;
  model_->dof_frictionloss[dof] = 0.0;  // `friction_` has it now.
}

void Plant::switchOffActuators(const Mechanism& mechanism) {
  std::vector<JointInfo> driven;
  driven.reserve(joints_.size());
  for (const Joint& joint : joints_) {
    driven.push_back(joint.info);
  }
  const std::vector<int> kept = mechanism.actuatorsBeside(driven);
  std::vector<std::string> remaining;
  for (std::ptrdiff_t id = 0; id < model_->nactuator; ++id) {
    if (std::count(kept.begin(), kept.end(), id) > 0) {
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
  hasActuators_ = !remaining.empty();
  if (hasActuators_) {
    warnings_.push_back(fmt::format(
        "The model's other actuators stay in place, with their controls at zero: {}.", join(remaining)));
  }
}

void Plant::setPose(std::span<const double> pose) {
  std::copy(pose.begin(), pose.end(), data_->qpos);
  std::fill_n(data_->qvel, model_->nv, 0.0);
}

void Plant::setFriction(std::size_t joint, double coulomb, double viscous) {
  joints_[joint].coulomb = joints_[joint].ownCoulomb + coulomb;
  friction_.setLimit(joint, joints_[joint].coulomb);
  model_->dof_damping[joints_[joint].dof] = joints_[joint].ownViscous + viscous;
}

void Plant::setExtraGrip(std::size_t joint, double extra) {
  friction_.setLimit(joint, std::max(joints_[joint].coulomb + extra, 0.0));
}

std::vector<double> Plant::apparentInertias() {
  if (closure_) {
    return apparentInertiasInLoops();
  }
  mj_kinematics(model_.get(), data_.get());
  mj_comPos(model_.get(), data_.get());
  mj_makeM(model_.get(), data_.get());
  mj_factorM(model_.get(), data_.get());
  std::vector<double> inertias;
  std::vector<double> response(model_->nv);
  for (const Joint& joint : joints_) {
    std::vector<double> push(model_->nv);
    push[joint.dof] = 1;
    mj_solveM(model_.get(), data_.get(), response.data(), push.data(), 1);
    inertias.push_back(1 / response[joint.dof]);
  }
  return inertias;
}

double Plant::timeStep() const {
  return model_->opt.timestep;
}

JointTerms Plant::termsOf(std::size_t joint) const {
  const std::ptrdiff_t id = joints_[joint].info.id;
  JointTerms terms{joints_[joint].info.motion, friction_.limit(joint),
                   model_->dof_damping[joints_[joint].dof], model_->jnt_stiffness[id],
                   model_->qpos_spring[model_->jnt_qposadr[id]]};
  if (model_->jnt_limited[id] && (model_->opt.disableflags & (mjDSBL_LIMIT | mjDSBL_CONSTRAINT)) == 0) {
    terms.low = model_->jnt_range[2 * id] + model_->jnt_margin[id];
    terms.high = model_->jnt_range[2 * id + 1] - model_->jnt_margin[id];
  }
  return terms;
}

void Plant::rigidBodyTerms(std::span<double> inertia, std::span<double> forces) {
  double* bias = &scratch_[model_->nv * model_->nv];
  closeLoops();
  mj_kinematics(model_.get(), data_.get());
  mj_comPos(model_.get(), data_.get());
  mj_makeM(model_.get(), data_.get());
  mj_fullM(model_.get(), data_.get(), scratch_.data());
  mj_comVel(model_.get(), data_.get());
  mj_rne(model_.get(), data_.get(), 0, bias);
  reduceToLeaders();
  for (std::size_t row = 0; row < joints_.size(); ++row) {
    forces[row] = -bias[joints_[row].dof];
    for (std::size_t column = 0; column < joints_.size(); ++column) {
      inertia[row * joints_.size() + column] = scratch_[joints_[row].dof * model_->nv + joints_[column].dof];
    }
  }
}

void Plant::gravityTerms(const Mechanism& mechanism, std::span<double> forces) {
  double* load = scratch_.data();
  closeLoops();
  mj_fwdKinematics(model_.get(), data_.get());
  mj_fwdVelocity(model_.get(), data_.get());
  mju_sub(load, data_->qfrc_passive, data_->qfrc_bias, static_cast<int>(model_->nv));
  for (auto mimic = mechanism.mimics().rbegin(); mimic != mechanism.mimics().rend(); ++mimic) {
    load[model_->jnt_dofadr[mimic->leader.id]] +=
        mimic->ratioAt(data_->qpos[mimic->leader.coordinate]) * load[model_->jnt_dofadr[mimic->follower.id]];
  }
  for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
    const int dof = joints_[joint].dof;
    forces[joint] =
        closure_ ? mju_dot(closure_->motionOf(dof).data(), load, static_cast<int>(model_->nv)) : load[dof];
  }
}

void Plant::step() {
  mj_step1(model_.get(), data_.get());
  for (const int loop : loops_) {
    recentGap_ = std::max(recentGap_, gapOf(*model_, *data_, loop).norm());
  }
  for (const Joint& joint : joints_) {
    data_->qfrc_applied[joint.dof] = joint.torque;
  }
  if (hasActuators_ || model_->flg_gravcomp) {
    mj_fwdActuation(model_.get(), data_.get());
  }
  friction_.apply(*model_, *data_);
  mj_step2(model_.get(), data_.get());
}

void Plant::readLoadCells(std::span<double> readings) {
  DataHandle start;
  if (data_->time == 0) {
    start.reset(mj_copyData(nullptr, model_.get(), data_.get()));
    mj_forward(model_.get(), start.get());
  }
  mjData* data = start ? start.get() : data_.get();
  mj_rnePostConstraint(model_.get(), data);
  for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
    readings[joint] = joints_[joint].loadCell ? readingOf(*model_, *data, *joints_[joint].loadCell) : 0.0;
  }
}

void Plant::setBodyValues(const Mechanism& mechanism, const ParameterValues& bodyValues,
                          const Fittings& fittings) {
  const ModelHandle changed(mj_copyModel(nullptr, &mechanism.model()));
  applyBodyValues(*changed, bodyValues);
  if (fittings.tool) {
    addPayload(*changed, mechanism, *fittings.tool);
  }
  std::copy_n(changed->body_mass, model_->nbody, model_->body_mass);
  std::copy_n(changed->body_ipos, 3 * model_->nbody, model_->body_ipos);
  std::copy_n(changed->body_iquat, 4 * model_->nbody, model_->body_iquat);
  std::copy_n(changed->body_inertia, 3 * model_->nbody, model_->body_inertia);
  mj_setConst(model_.get(), DataHandle(mj_makeData(model_.get())).get());
}

std::span<const double> Plant::coordinates() const {
  return {data_->qpos, static_cast<std::size_t>(model_->nq)};
}

SolverLoad Plant::solverLoad() const {
  return {data_->ncon, data_->nefc, data_->nefc > 0 ? data_->solver_niter[0] : 0};
}

bool Plant::hasRunAway() const {
  return std::any_of(data_->qvel, data_->qvel + model_->nv, isRunaway);
}

std::string Plant::runawayJoint() const {
  const std::span<const double> speeds(data_->qvel, model_->nv);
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
  if (const double gap = widestLoopGap().value_or(0); gap > tolerableGap) {
    all.push_back(fmt::format(
        "The mechanism's loops came apart by up to {:.3g} µm, which passes for positioning error. Check the "
        "initial positions and the forces; in a model of your own, give each connect solref=\"0.0003 1\" "
        "solimp=\"0.9999 0.9999 0.001\".",
        1e6 * gap));
  }
  for (const mjtWarning kind : {mjWARN_INERTIA, mjWARN_CONTACTFULL, mjWARN_CNSTRFULL}) {
    if (data_->warning[kind].number > 0) {
      all.push_back(std::string("MuJoCo: ") + mju_warningText(kind, data_->warning[kind].lastinfo));
    }
  }
  return all;
}

}  // namespace twinbench

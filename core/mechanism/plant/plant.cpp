#include "core/mechanism/plant/plant.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <cmath>

#include "core/mechanism/body_parameters.h"
#include "core/mechanism/kinematics.h"
#include "core/mechanism/locked_joints.h"
#include "core/mechanism/mounting_parameters.h"
#include "core/mechanism/mujoco_arrays.h"
#include "core/mechanism/plant/model_corrections.h"
#include "core/mechanism/plant/plant_fittings.h"

namespace twinbench {
namespace {

std::vector<int> dofsOf(const Mechanism& mechanism, const std::vector<DrivenJoint>& joints) {
  std::vector<int> dofs;
  dofs.reserve(joints.size());
  for (const DrivenJoint& driven : joints) {
    dofs.push_back(mechanism.model().jnt_dofadr[mechanism.joint(driven.joint.name).id]);
  }
  return dofs;
}

std::map<std::string, double> positionsOf(const std::vector<DrivenJoint>& joints) {
  std::map<std::string, double> positions;
  for (const DrivenJoint& driven : joints) {
    positions[driven.joint.name] = driven.position;
  }
  return positions;
}

/// MuJoCo sorts a body's shapes into boxes in its inertial frame, and would miss contacts once that has
/// moved.
void setMasses(mjModel& model, const Mechanism& mechanism, const ParameterValues& bodyValues,
               const Fittings& fittings) {
  const mjModel& own = mechanism.model();
  std::copy_n(own.body_mass, own.nbody, model.body_mass);
  std::copy_n(own.body_ipos, 3 * own.nbody, model.body_ipos);
  std::copy_n(own.body_iquat, 4 * own.nbody, model.body_iquat);
  std::copy_n(own.body_inertia, 3 * own.nbody, model.body_inertia);
  applyBodyValues(model, bodyValues);
  applyMountingValues(model, own, bodyValues);
  if (fittings.tool) {
    addPayload(model, mechanism, *fittings.tool);
  }
  if (!std::equal(own.body_ipos, own.body_ipos + 3 * own.nbody, model.body_ipos) ||
      !std::equal(own.body_iquat, own.body_iquat + 4 * own.nbody, model.body_iquat)) {
    model.opt.disableflags |= mjDSBL_MIDPHASE;
  }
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
    : pose_(startingPose(mechanism, fittings, positionsOf(joints))),
      moving_(withoutLockedJoints(mechanism, fittings, pose_)),
      addsDynamics_(fittings.addsJointDynamics),
      model_(mj_copyModel(nullptr, &moving_->model())),
      data_(mj_makeData(model_.get())),
      friction_(*model_, dofsOf(*moving_, joints)),
      table_(TableContact::of(*moving_, bodyValues, fittings)),
      scratch_((model_->nv + 1) * model_->nv),
      loops_(moving_->loops()) {
  mapCoordinates(mechanism);
  correctOptions(*model_, step, warnings_);
  model_->opt.disableflags |= mjDSBL_AUTORESET | mjDSBL_SENSOR;
  if (!fittings.contacts) {
    model_->opt.disableflags |= mjDSBL_CONTACT;
  }
  setMasses(*model_, mechanism, bodyValues, fittings);
  setPose(pose_);
  correctModel(joints, fittings);
  for (const DrivenJoint& driven : joints) {
    attach(driven);
  }
  mj_setConst(model_.get(), data_.get());
  applyStopSprings(*model_, bodyValues);
  mj_resetData(model_.get(), data_.get());
  setPose(pose_);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    setFriction(i, joints[i].coulomb, joints[i].viscous);
  }
  holdIdleJoints(*model_, *data_, *moving_, fittings);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    setState(i, joints[i].position, joints[i].velocity);
  }
  if (!loops_.empty()) {
    std::vector<std::string> leaders = leadingJoints(fittings, positionsOf(joints));
    std::erase_if(leaders, [&](const std::string& name) { return fittings.locks(name); });
    closure_.emplace(*moving_, leaders);
    closeLoops();
  }
  gatherPose();
}

void Plant::mapCoordinates(const Mechanism& whole) {
  const mjModel& model = whole.model();
  for (int joint = 0; joint < model.njnt && model_->nq < model.nq; ++joint) {
    if (mj_name2id(model_.get(), mjOBJ_JOINT, nameOrNumber(model, mjOBJ_JOINT, joint).c_str()) >= 0) {
      for (int i = 0; i < coordinateCount(model, joint); ++i) {
        places_.push_back(model.jnt_qposadr[joint] + i);
      }
    }
  }
}

void Plant::correctModel(const std::vector<DrivenJoint>& joints, const Fittings& fittings) {
  std::vector<int> commanded;
  commanded.reserve(joints.size());
  for (const DrivenJoint& driven : joints) {
    commanded.push_back(moving_->joint(driven.joint.name).id);
  }
  for (const IdleJoint& idle : fittings.idleJoints) {
    if (idle.state == IdleState::Held) {
      commanded.push_back(moving_->joint(idle.name).id);
    }
  }
  keptActuators_ = switchOffActuators(*model_, commanded, warnings_);
  removeGravityCompensation(*model_, *moving_, commanded, warnings_);
  releaseMocapHandles(*model_, commanded, warnings_);
  stiffenCouplings(*model_, *moving_, {data_->qpos, data_->qpos + model_->nq}, warnings_);
}

void Plant::attach(const DrivenJoint& driven) {
  const JointInfo& info = moving_->joint(driven.joint.name);
  const std::ptrdiff_t dof = model_->jnt_dofadr[info.id];
  const OwnDynamics own{driven.stated.armature || driven.inertia > 0,
                        driven.stated.coulomb || driven.coulomb > 0,
                        driven.stated.viscous || driven.viscous > 0};
  const Joint& joint = joints_.emplace_back(Joint{.info = info,
                                                  .dof = static_cast<int>(dof),
                                                  .ofModel = dynamicsOf(*model_, info.id),
                                                  .replacing = addsDynamics_ ? OwnDynamics() : own,
                                                  .position = data_->qpos + info.coordinate,
                                                  .velocity = data_->qvel + dof,
                                                  .loadCell = moving_->loadCellOf(info.name)});
  addUnique(warnings_, joint.replacing.notesOn(info.name, joint.ofModel));
  if (model_->jnt_actfrclimited[info.id]) {
    warnings_.push_back(Finding::note(
        "model-setting-replaced", info.name,
        info.name + ": the model's actuatorfrcrange is not applied. The actuator's own limits are."));
    model_->jnt_actfrclimited[info.id] = false;
  }
  checkStart(joint, driven.position);
  model_->dof_armature[dof] = joint.replacing.keptOf(joint.ofModel).armature + driven.inertia;
  model_->dof_frictionloss[dof] = 0.0;  // `friction_` has it now.
}

bool Plant::hasOwnActuation() const {
  return !keptActuators_.empty() || mju_isZero(model_->body_gravcomp, static_cast<int>(model_->nbody)) == 0;
}

JointDynamics Plant::keptDynamics(std::size_t joint) const {
  return joints_[joint].replacing.keptOf(joints_[joint].ofModel);
}

void Plant::setPose(std::span<const double> pose) {
  for (std::size_t i = 0; i < static_cast<std::size_t>(model_->nq); ++i) {
    data_->qpos[i] = pose[places_.empty() ? i : places_[i]];
  }
  std::fill_n(data_->qvel, model_->nv, 0.0);
}

void Plant::gatherPose() const {
  for (std::size_t i = 0; i < places_.size(); ++i) {
    pose_[places_[i]] = data_->qpos[i];
  }
}

void Plant::setFriction(std::size_t joint, double coulomb, double viscous) {
  Joint& driven = joints_[joint];
  driven.replacing.coulomb = driven.replacing.coulomb || (coulomb > 0 && !addsDynamics_);
  driven.replacing.viscous = driven.replacing.viscous || (viscous > 0 && !addsDynamics_);
  const JointDynamics kept = keptDynamics(joint);
  driven.coulomb = kept.coulomb + coulomb;
  friction_.setLimit(joint, driven.coulomb);
  model_->dof_damping[driven.dof] = kept.viscous + viscous;
  std::ranges::copy(kept.dampingPolynomial, model_->dof_dampingpoly + std::ptrdiff_t{mjNPOLY} * driven.dof);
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
  return termsOfModelJoint(joints_[joint].info.id, friction_.limit(joint));
}

JointTerms Plant::termsOfModelJoint(int joint, double coulomb) const {
  const std::ptrdiff_t id = joint;
  JointTerms terms{model_->jnt_type[id] == mjJNT_SLIDE ? Motion::Linear : Motion::Rotary, coulomb,
                   model_->dof_damping[model_->jnt_dofadr[id]], model_->jnt_stiffness[id],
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

void Plant::gravityTerms(std::span<double> forces) {
  double* load = scratch_.data();
  closeLoops();
  mj_fwdKinematics(model_.get(), data_.get());
  mj_fwdVelocity(model_.get(), data_.get());
  mju_sub(load, data_->qfrc_passive, data_->qfrc_bias, static_cast<int>(model_->nv));
  for (auto mimic = moving_->mimics().rbegin(); mimic != moving_->mimics().rend(); ++mimic) {
    load[model_->jnt_dofadr[mimic->leader.id]] +=
        mimic->ratioAt(data_->qpos[mimic->leader.coordinate]) * load[model_->jnt_dofadr[mimic->follower.id]];
  }
  for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
    const int dof = joints_[joint].dof;
    forces[joint] =
        closure_ ? mju_dot(closure_->motionOf(dof).data(), load, static_cast<int>(model_->nv)) : load[dof];
  }
}

void Plant::addOwnForces() {
  if (!keptActuators_.empty() || model_->flg_gravcomp) {
    mj_fwdActuation(model_.get(), data_.get());
  }
  if (table_) {
    table_->press(*model_, *data_);
  }
}

void Plant::step() {
  mj_step1(model_.get(), data_.get());
  measureLoopGaps();
  for (const Joint& joint : joints_) {
    data_->qfrc_applied[joint.dof] = joint.torque;
  }
  addOwnForces();
  friction_.apply(*model_, *data_);
  mj_step2(model_.get(), data_.get());
  gatherPose();
}

void Plant::readLoadCells(std::span<double> readings) {
  DataHandle start;
  if (data_->time == 0) {
    start.reset(mj_copyData(nullptr, model_.get(), data_.get()));
    mj_forward(model_.get(), start.get());
  }
  readLoadCellsIn(start ? *start : *data_, readings);
}

void Plant::readLoadCellsIn(mjData& data, std::span<double> readings) const {
  // MuJoCo finds the forces between bodies from the applied ones, and knows nothing of a passive one's place.
  const TableContact table = table_.value_or(TableContact());
  double* applied = data.xfrc_applied + std::ssize(table.wrench) * table.body;
  std::ranges::copy(table.wrench, applied);
  mj_rnePostConstraint(model_.get(), &data);
  std::fill_n(applied, table.wrench.size(), 0.0);
  for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
    readings[joint] = joints_[joint].loadCell ? readingOf(*model_, data, *joints_[joint].loadCell) : 0.0;
  }
}

void Plant::setBodyValues(const Mechanism& mechanism, const ParameterValues& bodyValues,
                          const Fittings& fittings) {
  checkBodyValues(mechanism.model(), bodyValues);
  table_ = TableContact::of(*moving_, bodyValues, fittings);
  setMasses(*model_, mechanism, bodyValues, fittings);
  mj_setConst(model_.get(), DataHandle(mj_makeData(model_.get())).get());
  applyStopSprings(*model_, bodyValues);
}

std::span<const double> Plant::coordinates() const {
  gatherPose();
  return {places_.empty() ? data_->qpos : pose_.data(), pose_.size()};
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

}  // namespace twinbench

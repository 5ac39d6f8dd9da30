#include "core/mechanism/plant/sub_stepper.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <utility>

#include "core/mechanism/plant/torque_response.h"

namespace twinbench {
namespace {

using Vector = Eigen::VectorXd;

// Heuristics. A tolerance, in rad/s or m/s, is on the surprise in a₀ times the long step.
constexpr double dampedTolerance = 5e-3;
constexpr double changeTolerance = 2e-4;  // Where a contact or a limit begins or ends.
constexpr double freeTolerance = 5e-7;
constexpr double minImpactSpeed = 0.3;      // m/s
constexpr double alertTime = 0.3;           // s without a change of contacts, which ends a series of impacts.
constexpr double trendWeight = 0.1;         // Even a change that keeps to its trend counts for this much.
constexpr double rejectedExcess = 3;        // Times the tolerance.
constexpr double maxDecayPerStep = 0.67;    // A damping rate times the long step. It is unstable from 1.
constexpr double maxResponseTravel = 0.02;  // rad or m that anything may move before A is measured again.
constexpr int maxOwnSteps = 256;            // Before a long step is tried again.

/// The rate, in 1/s, at which a constraint's row closes its error: its damping, or that which would be
/// critical.
double rateOf(const mjData& data, std::ptrdiff_t row) {
  const double* terms = data.efc_KBIP + 4 * row;
  return std::max(terms[1], 2 * std::sqrt(terms[0] * terms[2]));
}

/// Slows an equality or a limit that is too fast for a step of `length` s, and stiffens its regulariser to
/// match, so that it gives no more under a steady load. Returns the fastest rate among the rows that cannot
/// be slowed.
double slowConstraints(const mjModel& model, mjData& data, double length) {
  double fastest = 0;
  for (std::ptrdiff_t row = 0; row < data.nefc; ++row) {
    const int type = data.efc_type[row];
    const double factor = maxDecayPerStep / (length * rateOf(data, row));
    if (mj_isDual(&model) != 0 || (type != mjCNSTR_EQUALITY && type != mjCNSTR_LIMIT_JOINT)) {
      fastest = std::max(fastest, rateOf(data, row));
    } else if (factor < 1) {
      data.efc_KBIP[4 * row] *= factor * factor;
      data.efc_KBIP[4 * row + 1] *= factor;
      data.efc_R[row] *= factor * factor;
      data.efc_D[row] = 1 / data.efc_R[row];
      if (data.nisland > 0) {
        data.iefc_R[data.map_efc2iefc[row]] = data.efc_R[row];
        data.iefc_D[data.map_efc2iefc[row]] = data.efc_D[row];
      }
    }
  }
  return fastest;
}

int contactsIn(const mjData& data) {
  return static_cast<int>(std::ranges::count(std::span(data.contact, data.ncon), 0, &mjContact::exclude));
}

int stopsReachedIn(const mjModel& model, const double* pose) {
  int count = 0;
  for (std::ptrdiff_t joint = 0; joint < model.njnt; ++joint) {
    if (model.jnt_limited[joint] && model.jnt_type[joint] != mjJNT_BALL) {
      const double position = pose[model.jnt_qposadr[joint]];
      const double* range = model.jnt_range + 2 * joint;
      count += std::min(position - range[0], range[1] - position) < model.jnt_margin[joint] ? 1 : 0;
    }
  }
  return count;
}

}  // namespace

/// Vectors have an entry for each of the model's degrees of freedom, or for each driven joint.
struct SubStepper::LongStep {
  LongStep(const mjModel& model, const std::vector<int>& dofs)
      : response(model, dofs), startPose(model.nq), movedPose(model.nq) {
    for (Vector* each : {&startVelocity, &solved, &lastSolved, &base, &trend, &meanAcceleration, &scratch}) {
      each->setZero(model.nv);
    }
    for (Vector* each : {&applied, &lastApplied, &offset, &drift, &damping, &deviation, &impulse, &moment,
                         &torqueSum, &next}) {
      each->setZero(std::ssize(dofs));
    }
  }

  TorqueResponse response;
  double travel = unlimited;  ///< Since it was measured.
  double fastestRate = 0.0;   ///< Of the constraints that cannot be slowed.
  int ticks = 1;              ///< Of the present step, long or not, or else of the last.
  int done = 0;
  int constraints = 0;  ///< MuJoCo's rows in that step.
  int contacts = 0;
  int stops = 0;
  double impactSpeed = 0.0;        ///< The highest of a series of impacts, or 0 once it is over.
  double alertUntil = -unlimited;  ///< s
  bool wasCutShort = false;  ///< Whether the plant's next own step follows a long step that met a surprise.

  Vector startPose;
  Vector movedPose;
  Vector startVelocity;
  Vector solved;            ///< MuJoCo's accelerations.
  Vector lastSolved;        ///< Those of the step before.
  Vector base;              ///< a₀: `solved`, with implicit damping.
  Vector trend;             ///< Of the load, per tick.
  Vector meanAcceleration;  ///< Over the step before.
  Vector scratch;

  Vector applied;  ///< τ₀, with the dry friction.
  Vector lastApplied;
  Vector offset;  ///< τ₀, less the viscous torque that a₀ has in it.
  Vector drift;   ///< h·a₀
  Vector damping;
  Vector deviation;  ///< τ − τ₀ in the last tick.
  Vector impulse;    ///< The sum of the deviations.
  Vector moment;     ///< The sum of those sums.
  Vector torqueSum;
  Vector next;

  void countConstraints(const mjModel& model, const mjData& data) {
    constraints = data.nefc;
    stops = stopsReachedIn(model, data.qpos);
    const int before = std::exchange(contacts, contactsIn(data));
    impactSpeed = data.time < alertUntil ? impactSpeed : 0.0;
    for (int row = data.ne + data.nf + data.nl; row < data.nefc && contacts > before; ++row) {
      if (-data.efc_vel[row] > minImpactSpeed) {
        impactSpeed = std::max(impactSpeed, -data.efc_vel[row]);
      }
    }
    alertUntil = contacts != before ? data.time + alertTime : alertUntil;
  }

  /// The part of the accelerations' change that the change in τ₀ does not explain.
  const Vector& loadChange() {
    next = applied - lastApplied;
    scratch = solved - lastSolved;
    scratch.noalias() -= response.accelerations() * next;
    return scratch;
  }
};

SubStepper::SubStepper(Plant& plant, bool isWellDamped, double coarseness)
    : plant_(plant),
      isWellDamped_(isWellDamped),
      coarseness_(coarseness),
      maxTicks_(static_cast<int>(1.001 * coarseness * maxLongStep / plant.timeStep())),
      long_(std::make_unique<LongStep>(*plant.model_, plant.friction_.dofs())),
      positions_(plant.joints_.size()),
      velocities_(plant.joints_.size()),
      pose_(plant.coordinates().begin(), plant.coordinates().end()) {
  if (plant.model_->ntree == 1) {  // Its constraints are one island at most, and finding that out takes time.
    plant.model_->opt.disableflags |= mjDSBL_ISLAND;
  }
}

SubStepper::~SubStepper() = default;

void SubStepper::step() {
  if (inLongStep_ && long_->done == long_->ticks) {
    handBack();
    ownStepsLeft_ = 0;
  }
  if (!inLongStep_ && ownStepsLeft_ == 0) {
    inLongStep_ = beginLongStep();
    ownStepsLeft_ = inLongStep_ ? 0 : ownStepsAfterFailure_;
    ownStepsAfterFailure_ = inLongStep_ ? minTicks : std::min(ownStepsAfterFailure_ * 3 / 2, maxOwnSteps);
  }
  if (inLongStep_ && !tryTick()) {
    handBack();
    ownStepsLeft_ = minTicks;
    nextTicks_ = minTicks;
  }
  if (!inLongStep_) {
    takeOwnStep();
  }
}

void SubStepper::takeOwnStep() {
  LongStep& step = *long_;
  const mjData& data = *plant_.data_;
  plant_.step();
  step.solved = Vector::Map(data.qacc, step.solved.size());
  for (Eigen::Index joint = 0; joint < step.applied.size(); ++joint) {
    step.applied[joint] = data.qfrc_applied[plant_.joints_[joint].dof];
  }
  if (std::exchange(step.wasCutShort, false)) {
    makeUpForLateContact();
  }
  step.travel += plant_.timeStep() * Vector::Map(data.qvel, step.solved.size()).lpNorm<Eigen::Infinity>();
  step.meanAcceleration = step.lastSolved = step.solved;
  step.lastApplied = step.applied;
  step.trend.setZero();
  step.ticks = 1;
  step.countConstraints(*plant_.model_, data);
  --ownStepsLeft_;
}

/// A contact or a limit that began in the second half of the last long step has had no force so far. Its
/// depth and speed say for how long.
void SubStepper::makeUpForLateContact() {
  LongStep& step = *long_;
  const mjModel& model = *plant_.model_;
  mjData& data = *plant_.data_;
  const double tick = model.opt.timestep;
  double missed = 0;
  for (int row = data.ne + data.nf; row < data.nefc; ++row) {
    const double age = (data.efc_pos[row] - data.efc_margin[row]) / data.efc_vel[row];
    if (data.efc_vel[row] < 0 && age < tick * (step.ticks + 1) / 2) {
      missed = std::max(missed, std::min(tick * std::floor(age / tick), 0.5 / rateOf(data, row)));
    }
  }
  const Vector& jump = step.loadChange();
  mju_addToScl(data.qvel, jump.data(), missed, static_cast<int>(model.nv));
  mj_integratePos(&model, data.qpos, jump.data(), missed * missed / 2);
}

/// Puts the plant in the pose that is expected `time` s into the coming step.
void SubStepper::extrapolate(double time) {
  LongStep& step = *long_;
  double* pose = plant_.data_->qpos;
  Vector::Map(pose, step.startPose.size()) = step.startPose;
  step.scratch = step.startVelocity + (time + plant_.timeStep()) / 2 * step.meanAcceleration;
  mj_integratePos(plant_.model_.get(), pose, step.scratch.data(), time);
}

/// Finding the collisions once more costs a third of a long step, which a robot in a steady stance is spared.
bool SubStepper::expectsImpactWithin(int ticks) {
  const mjModel* model = plant_.model_.get();
  mjData* data = plant_.data_.get();
  extrapolate(ticks * plant_.timeStep());
  if (stopsReachedIn(*model, data->qpos) != long_->stops) {
    return true;
  }
  if (isQuiet()) {
    return false;
  }
  mj_kinematics(model, data);
  mj_flex(model, data);
  mj_collision(model, data);
  return contactsIn(*data) != long_->contacts;
}

/// MuJoCo's forward dynamics, at the state that is expected halfway through so many ticks.
void SubStepper::evaluate(int ticks) {
  LongStep& step = *long_;
  const mjModel* model = plant_.model_.get();
  mjData* data = plant_.data_.get();
  const double tick = model->opt.timestep;
  const double halfway = tick * (ticks - 1) / 2;
  extrapolate(halfway);
  Vector::Map(data->qvel, model->nv) = step.startVelocity + halfway * step.meanAcceleration;
  for (Eigen::Index joint = 0; joint < step.applied.size(); ++joint) {
    data->qfrc_applied[plant_.joints_[joint].dof] = step.applied[joint];
  }
  mj_fwdPosition(model, data);
  step.fastestRate = slowConstraints(*model, *data, tick * maxTicks_);
  mj_fwdVelocity(model, data);
  plant_.addOwnForces();
  mj_fwdAcceleration(model, data);
  mj_fwdConstraint(model, data);
  step.solved = Vector::Map(data->qacc, model->nv);
  Vector::Map(data->qacc_warmstart, model->nv) = step.solved;
  if (step.travel > maxResponseTravel || !step.response.fits(*data)) {
    step.response.measure(*model, *data);
    step.travel = 0;
  }
}

/// `excess` is the error over its tolerance, and grows at least with the square of the step.
int SubStepper::ticksAllowed(int ticks, double excess) const {
  const double stable =
      maxDecayPerStep / (plant_.timeStep() * std::max(long_->fastestRate, long_->response.dampingRate()));
  const double allowed =
      std::min({ticks / std::sqrt(excess), stable, 2.0 * ticks, static_cast<double>(maxTicks_)});
  return allowed >= 1 ? static_cast<int>(allowed) : 0;  // Also for NaN.
}

/// No servo damps the errors of a base that is in the air.
bool SubStepper::isDamped() const {
  return isWellDamped_ && (long_->contacts > 0 || plant_.moving().baseJoints().empty());
}

bool SubStepper::isQuiet() const {
  return isDamped() && long_->impactSpeed == 0;
}

/// A series of impacts multiplies errors, the more the harder they are.
double SubStepper::tolerance() const {
  double allowed = plant_.data_->nefc == long_->constraints ? dampedTolerance : changeTolerance;
  if (long_->impactSpeed > 0) {
    allowed = changeTolerance * std::pow(minImpactSpeed / long_->impactSpeed, 2);
  }
  return coarseness_ * (isDamped() ? std::max(allowed, freeTolerance) : freeTolerance);
}

bool SubStepper::beginLongStep() {
  LongStep& step = *long_;
  mjData& data = *plant_.data_;
  step.startPose = Vector::Map(data.qpos, step.startPose.size());
  step.startVelocity = Vector::Map(data.qvel, step.startVelocity.size());
  for (int ticks = std::exchange(nextTicks_, minTicks); ticks >= minTicks && ticks <= maxTicks_;) {
    if (expectsImpactWithin(ticks)) {
      ticks /= 2;
      continue;
    }
    evaluate(ticks);
    const double apart = (ticks + step.ticks) / 2.0;
    const Vector& change = step.loadChange();
    const double surprise = trendWeight * change.lpNorm<Eigen::Infinity>() +
                            (change - apart * step.trend).lpNorm<Eigen::Infinity>();
    const double excess = surprise * ticks * plant_.timeStep() / tolerance();
    if (ticksAllowed(ticks, excess / rejectedExcess) >= ticks) {
      nextTicks_ = std::max(ticksAllowed(ticks, excess), minTicks);
      step.trend = change / apart;
      accept(ticks);
      return true;
    }
    // A sudden surprise does not shrink with the step.
    ticks = static_cast<int>(std::fmin(ticksAllowed(ticks, excess), ticks / excess));
  }
  Vector::Map(data.qpos, step.startPose.size()) = step.startPose;
  Vector::Map(data.qvel, step.startVelocity.size()) = step.startVelocity;
  step.wasCutShort = step.ticks > 1;
  return false;
}

void SubStepper::accept(int ticks) {
  LongStep& step = *long_;
  const mjData& data = *plant_.data_;
  step.ticks = ticks;
  step.done = 0;
  step.countConstraints(*plant_.model_, data);
  step.base = step.solved;
  step.response.dampOthers(*plant_.model_, step.base);
  for (Eigen::Index joint = 0; joint < step.applied.size(); ++joint) {
    const Plant::Joint& driven = plant_.joints_[joint];
    step.damping[joint] = plant_.model_->dof_damping[driven.dof];
    step.drift[joint] = plant_.timeStep() * step.base[driven.dof];
    step.offset[joint] = step.applied[joint] - step.damping[joint] * (*driven.velocity - step.drift[joint]);
    positions_[joint] = step.startPose[driven.position - data.qpos];
    velocities_[joint] = step.startVelocity[driven.dof];
  }
  for (Vector* sum : {&step.impulse, &step.moment, &step.torqueSum}) {
    sum->setZero();
  }
  plant_.measureLoopGaps();
}

/// Returns false, and does nothing, if the torques would pull a joint off its stop, or a body off a contact.
bool SubStepper::tryTick() {
  LongStep& step = *long_;
  DryFriction& friction = plant_.friction_;
  const Eigen::Index count = step.applied.size();
  const Eigen::MatrixXd& response = step.response.velocities();
  const auto torqueOn = [&](Eigen::Index joint) {
    return plant_.joints_[joint].torque + friction.torque(joint);
  };
  const auto deviationOf = [&](Eigen::Index joint) {
    return torqueOn(joint) - step.damping[joint] * velocities_[joint] - step.offset[joint];
  };
  for (Eigen::Index joint = 0; joint < count; ++joint) {
    step.deviation[joint] = deviationOf(joint);
    step.next[joint] = velocities_[joint] + step.drift[joint];
  }
  if (step.response.releases(*plant_.data_, step.deviation, !isQuiet() && step.done % minTicks == 0)) {
    return false;
  }
  step.next.noalias() += response * step.deviation;
  friction.solve({response.data(), static_cast<std::size_t>(response.size())},
                 {step.next.data(), positions_.size()});
  const double tick = plant_.timeStep();
  for (Eigen::Index joint = 0; joint < count; ++joint) {
    step.deviation[joint] = deviationOf(joint);
    step.impulse[joint] += step.deviation[joint];
    step.moment[joint] += step.impulse[joint];
    step.torqueSum[joint] += torqueOn(joint);
    velocities_[joint] = step.next[joint];
    positions_[joint] += tick * step.next[joint];
  }
  ++step.done;
  return true;
}

void SubStepper::poseSoFar(double* pose) {
  LongStep& step = *long_;
  const double tick = plant_.timeStep();
  const double done = step.done;
  step.scratch.noalias() = step.response.accelerations() * step.moment;
  step.scratch = done * step.startVelocity + tick * (done * (done + 1) / 2 * step.base + step.scratch);
  Vector::Map(pose, step.startPose.size()) = step.startPose;
  mj_integratePos(plant_.model_.get(), pose, step.scratch.data(), tick);
  for (std::size_t joint = 0; joint < positions_.size(); ++joint) {
    pose[plant_.joints_[joint].position - plant_.data_->qpos] = positions_[joint];
  }
}

void SubStepper::handBack() {
  ownStepsLeft_ = 1;
  if (!std::exchange(inLongStep_, false)) {
    return;
  }
  LongStep& step = *long_;
  mjData& data = *plant_.data_;
  const double length = plant_.timeStep() * step.done;
  poseSoFar(data.qpos);
  step.meanAcceleration.noalias() = step.response.accelerations() * step.impulse;
  step.meanAcceleration = step.base + step.meanAcceleration / std::max(step.done, 1);
  Vector::Map(data.qvel, step.base.size()) = step.startVelocity + length * step.meanAcceleration;
  for (std::size_t joint = 0; joint < positions_.size(); ++joint) {
    *plant_.joints_[joint].velocity = velocities_[joint];
  }
  data.time += length;
  step.travel += length * step.startVelocity.lpNorm<Eigen::Infinity>();
  step.lastSolved = step.solved;
  step.lastApplied = step.applied;
  step.applied = step.torqueSum / std::max(step.done, 1);
}

bool SubStepper::hasRunAway() const {
  return inLongStep_ ? std::ranges::any_of(velocities_, isRunaway) : plant_.hasRunAway();
}

std::span<const double> SubStepper::coordinates() {
  if (inLongStep_) {
    poseSoFar(long_->movedPose.data());
  }
  const double* moved = inLongStep_ ? long_->movedPose.data() : plant_.data_->qpos;
  for (std::size_t i = 0; i < static_cast<std::size_t>(plant_.model_->nq); ++i) {
    pose_[plant_.places_.empty() ? i : plant_.places_[i]] = moved[i];
  }
  return pose_;
}

/// MuJoCo's readings halfway through the long step, but under the last tick's torques.
void SubStepper::readLoadCells(std::span<double> readings) {
  if (!inLongStep_) {
    plant_.readLoadCells(readings);
    return;
  }
  mjData& data = *plant_.data_;
  mj_markStack(&data);
  double* forces = mj_stackAllocNum(&data, data.nefc + 1);
  mju_copy(forces, data.efc_force, data.nefc);
  long_->response.apply(long_->deviation, data);
  plant_.readLoadCellsIn(data, readings);
  mju_copy(data.efc_force, forces, data.nefc);
  Vector::Map(data.qacc, long_->solved.size()) = long_->solved;
  mj_freeStack(&data);
}

}  // namespace twinbench

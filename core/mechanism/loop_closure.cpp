#include "core/mechanism/loop_closure.h"

#include <mujoco/mujoco.h>

#include <Eigen/Cholesky>
#include <Eigen/QR>
#include <algorithm>
#include <tuple>

#include "core/mechanism/mujoco_arrays.h"
#include "core/mechanism/structure.h"

namespace twinbench {
namespace {

// The solver's settings are heuristics.
constexpr double closureTolerance = 1e-12;  // A fraction of the model's extent.
constexpr int maxIterations = 12;
constexpr double maxNewtonStep = 0.3;         // rad that a follower may move in one iteration.
constexpr double minContinuationStep = 1e-3;  // A fraction of the leaders' way.
constexpr double relativeDamping = 1e-14;     // ε over the trace of JJᵀ.
constexpr double absoluteDamping = 1e-30;     // Added to ε, for J = 0.
constexpr double rankTolerance = 1e-7;        // Relative to the largest pivot.
constexpr double differenceStep = 1e-5;       // rad or m that the fastest joint moves in a finite difference.

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::Map<const Eigen::VectorXd>;

struct Anchor {
  int body = 0;
  Vector3 point;
};

Anchor anchorOf(const mjModel& model, const mjData& data, std::ptrdiff_t equality, std::ptrdiff_t end) {
  const std::ptrdiff_t id = (end == 0 ? model.eq_obj1id : model.eq_obj2id)[equality];
  if (model.eq_objtype[equality] == mjOBJ_SITE) {
    return {model.site_bodyid[id], Vector3::from(data.site_xpos + 3 * id)};
  }
  std::array<double, 3> turned{};
  const std::ptrdiff_t place = model.eq_type[equality] == mjEQ_WELD ? 1 - end : end;
  mju_mulMatVec3(turned.data(), data.xmat + 9 * id, model.eq_data + mjNEQDATA * equality + 3 * place);
  return {static_cast<int>(id), Vector3::from(data.xpos + 3 * id) + Vector3::from(turned.data())};
}

/// From a weld's second frame to its first, in the world frame.
Vector3 turnOf(const mjModel& model, const mjData& data, std::ptrdiff_t weld) {
  const auto frameOf = [&](std::ptrdiff_t id) {
    return model.eq_objtype[weld] == mjOBJ_SITE
               ? rotationAt(data.xquat + std::ptrdiff_t{4} * model.site_bodyid[id]) *
                     rotationAt(model.site_quat + 4 * id)
               : rotationAt(data.xquat + 4 * id);
  };
  const Rotation relative =
      model.eq_objtype[weld] == mjOBJ_SITE ? Rotation() : rotationAt(model.eq_data + mjNEQDATA * weld + 6);
  return (frameOf(model.eq_obj1id[weld]) * relative * frameOf(model.eq_obj2id[weld]).inverse()).vector();
}

/// A weld whose torquescale is 0 holds no turn.
bool holdsTurn(const mjModel& model, std::ptrdiff_t equality) {
  return model.eq_type[equality] == mjEQ_WELD && model.eq_data[mjNEQDATA * equality + 10] != 0;
}

double largestOf(const std::vector<double>& values) {
  return Vector(values.data(), std::ssize(values)).lpNorm<Eigen::Infinity>();
}

}  // namespace

Vector3 gapOf(const mjModel& model, const mjData& data, int equality) {
  return anchorOf(model, data, equality, 0).point - anchorOf(model, data, equality, 1).point;
}

double largestGap(const Mechanism& mechanism, std::span<const double> pose) {
  const mjModel& model = mechanism.model();
  const DataHandle data(mj_makeData(&model));
  std::copy(pose.begin(), pose.end(), data->qpos);
  mj_kinematics(&model, data.get());
  double largest = 0;
  for (const int loop : mechanism.loops()) {
    largest = std::max(largest, gapOf(model, *data, loop).norm());
  }
  return largest;
}

LoopClosure::LoopClosure(const Mechanism& mechanism, const std::vector<std::string>& leaders)
    : mechanism_(&mechanism), data_(mj_makeData(&mechanism.model())), follows_(mechanism.model().nv) {
  const mjModel& model = mechanism.model();
  std::vector<bool> leads(model.njnt);
  for (const std::string& name : leaders) {
    leads[mechanism.joint(name).id] = true;
  }
  for (const Mimic& mimic : mechanism.mimics()) {
    leads[mimic.leader.id] = leads[mimic.follower.id] = true;
  }
  for (int dof = 0; dof < model.nv; ++dof) {
    follows_[dof] = mechanism.isInLoop(model.dof_jntid[dof]) && !leads[model.dof_jntid[dof]];
    if (follows_[dof]) {
      followers_.push_back(dof);
    }
  }
  closed_.assign(model.qpos0, model.qpos0 + model.nq);
  rows_ = std::ssize(gapsAt(closed_));
  factorise();
}

std::vector<double> LoopClosure::gapsAt(std::span<const double> pose) {
  const mjModel& model = mechanism_->model();
  std::copy(pose.begin(), pose.end(), data_->qpos);
  mj_kinematics(&model, data_.get());
  mj_comPos(&model, data_.get());
  std::vector<double> gaps;
  for (const int loop : mechanism_->loops()) {
    const Vector3 gap = gapOf(model, *data_, loop);
    gaps.insert(gaps.end(), {gap.x, gap.y, gap.z});
    if (holdsTurn(model, loop)) {
      const Vector3 turn = turnOf(model, *data_, loop);
      gaps.insert(gaps.end(), {turn.x, turn.y, turn.z});
    }
  }
  return gaps;
}

std::vector<double> LoopClosure::jacobian() const {
  const mjModel& model = mechanism_->model();
  std::vector<double> all(rows_ * model.nv);
  std::vector<double> own(6 * model.nv);
  double* rows = all.data();
  for (const int loop : mechanism_->loops()) {
    const auto size = static_cast<int>((holdsTurn(model, loop) ? 6 : 3) * model.nv);
    for (const int end : {0, 1}) {
      const auto [body, point] = anchorOf(model, *data_, loop, end);
      mj_jac(&model, data_.get(), own.data(), &own[3 * model.nv],
             std::array{point.x, point.y, point.z}.data(), body);
      mju_addToScl(rows, own.data(), end == 0 ? 1 : -1, size);
    }
    rows += size;
  }
  return all;
}

/// The damped pseudo-inverse J⁺ = Jᵀ(JJᵀ + εI)⁻¹. The ε lets rows repeat each other, as they do in a loop
/// that lies in a plane.
void LoopClosure::factorise() {
  jacobian_ = jacobian();
  const Matrix own =
      Eigen::Map<const Matrix>(jacobian_.data(), rows_, mechanism_->model().nv)(Eigen::all, followers_);
  Eigen::MatrixXd square = own * own.transpose();
  square.diagonal().array() += relativeDamping * square.trace() + absoluteDamping;
  const Matrix inverse = square.ldlt().solve(Eigen::MatrixXd(own)).transpose();
  pseudoInverse_.assign(inverse.data(), inverse.data() + inverse.size());
}

void LoopClosure::addCorrection(std::span<const double> rates, std::span<double> motion) const {
  for (std::size_t i = 0; i < followers_.size(); ++i) {
    motion[followers_[i]] -=
        mju_dot(&pseudoInverse_[i * rates.size()], rates.data(), static_cast<int>(rates.size()));
  }
}

/// Newton's method, for as long as the gaps shrink.
bool LoopClosure::converge(std::vector<double>& pose) {
  const mjModel& model = mechanism_->model();
  double before = unlimited;
  for (int iteration = 0; iteration < maxIterations; ++iteration) {
    const std::vector<double> gaps = gapsAt(pose);
    const double size = largestOf(gaps);
    if (size >= before || !std::isfinite(size)) {
      return false;
    }
    factorise();
    if (size <= closureTolerance * model.stat.extent) {
      return true;
    }
    std::vector<double> step(model.nv);
    addCorrection(gaps, step);
    if (largestOf(step) > maxNewtonStep * std::max(1.0, model.stat.extent)) {
      return false;
    }
    mj_integratePos(&model, pose.data(), step.data(), 1);
    before = size;
  }
  return false;
}

/// Continuation: takes the leaders from one pose to another, in steps short enough for Newton's method.
bool LoopClosure::continueTo(std::vector<double> from, std::span<const double> to) {
  const mjModel& model = mechanism_->model();
  const std::vector<double> start = from;
  double done = 0;
  for (double step = 1; done < 1 && step > minContinuationStep;) {
    const double fraction = std::min(done + step, 1.0);
    std::vector<double> next = from;
    for (int joint = 0; joint < model.njnt; ++joint) {
      const int end = model.jnt_qposadr[joint] + coordinateCount(model, joint);
      for (int i = model.jnt_qposadr[joint]; i < end && !follows_[model.jnt_dofadr[joint]]; ++i) {
        next[i] = mechanism_->isInLoop(joint) ? std::lerp(start[i], to[i], fraction) : to[i];
      }
    }
    if (converge(next)) {
      from = next;
      done = fraction;
      step *= 2;
    } else {
      step /= 4;
    }
  }
  if (done == 1) {
    closed_ = from;
  }
  return done == 1;
}

bool LoopClosure::close(std::span<double> pose) {
  const mjModel& model = mechanism_->model();
  // A short way from the last pose leads to the same assembly as the whole way does, and is quicker.
  const bool isNear =
      std::all_of(mechanism_->joints().begin(), mechanism_->joints().end(), [&](const JointInfo& joint) {
        const double near = joint.motion == Motion::Rotary ? maxNewtonStep : model.stat.extent / 20;
        return follows_[model.jnt_dofadr[joint.id]] ||
               std::abs(pose[joint.coordinate] - closed_[joint.coordinate]) < near;
      });
  if ((isNear && continueTo(closed_, pose)) || continueTo({model.qpos0, model.qpos0 + model.nq}, pose)) {
    std::copy(closed_.begin(), closed_.end(), pose.begin());
    return true;
  }
  gapsAt(closed_);
  factorise();
  return false;
}

void LoopClosure::completeVelocity(std::span<double> velocity) const {
  for (const int dof : followers_) {
    velocity[dof] = 0;
  }
  std::vector<double> rates(rows_);
  mju_mulMatVec(rates.data(), jacobian_.data(), velocity.data(), static_cast<int>(rates.size()),
                static_cast<int>(velocity.size()));
  addCorrection(rates, velocity);
}

std::vector<double> LoopClosure::motionOf(int dof) const {
  std::vector<double> velocity(follows_.size());
  velocity[dof] = 1;
  completeVelocity(velocity);
  return velocity;
}

std::vector<double> LoopClosure::motionOf(const JointInfo& joint) const {
  return motionOf(mechanism_->model().jnt_dofadr[joint.id]);
}

/// One follower after another takes up a constraint, if it adds to the rank of the Jacobian.
std::vector<int> LoopClosure::spareJoints() const {
  const mjModel& model = mechanism_->model();
  const auto priority = [&](int dof) {
    const int joint = model.dof_jntid[dof];
    return std::tuple(coordinateCount(model, joint) > 1, model.jnt_type[joint] == mjJNT_HINGE,
                      jointsBetween(model, {model.jnt_bodyid[joint], 0}).size(), dof);
  };
  std::vector<int> dofs = followers_;
  std::ranges::sort(dofs, std::greater(), priority);
  const Eigen::Map<const Matrix> all(jacobian_.data(), rows_, model.nv);
  std::vector<int> bound;
  std::vector<int> spare;
  for (const int dof : dofs) {
    bound.push_back(dof);
    Eigen::ColPivHouseholderQR<Eigen::MatrixXd> factors(all(Eigen::all, bound));
    if (factors.setThreshold(rankTolerance).rank() < std::ssize(bound)) {
      bound.pop_back();
      if (coordinateCount(model, model.dof_jntid[dof]) == 1) {
        spare.push_back(model.dof_jntid[dof]);
      }
    }
  }
  return spare;
}

/// J·q̈ + J̇·q̇ = 0, with J̇ as a central difference along the motion.
std::vector<double> LoopClosure::drift(std::span<const double> velocity) {
  const mjModel& model = mechanism_->model();
  std::vector<double> acceleration(model.nv);
  const double speed = largestOf({velocity.begin(), velocity.end()});
  if (speed == 0) {
    return acceleration;
  }
  const double interval = differenceStep / speed;
  std::vector<double> change(rows_);
  std::vector<double> rates(change.size());
  for (const double side : {-1.0, 1.0}) {
    std::vector<double> pose = closed_;
    mj_integratePos(&model, pose.data(), velocity.data(), side * interval);
    gapsAt(pose);
    mju_mulMatVec(rates.data(), jacobian().data(), velocity.data(), static_cast<int>(rates.size()),
                  static_cast<int>(model.nv));
    mju_addToScl(change.data(), rates.data(), side / (2 * interval), static_cast<int>(rates.size()));
  }
  addCorrection(change, acceleration);
  return acceleration;
}

}  // namespace twinbench

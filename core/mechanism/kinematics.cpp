#include "core/mechanism/kinematics.h"

#include <mujoco/mujoco.h>

#include <fmt/core.h>
#include <algorithm>
#include <numbers>

#include "core/mechanism/loop_closure.h"

namespace twinbench {

std::vector<double> startingPose(const Mechanism& mechanism, const Fittings& fittings,
                                 const std::map<std::string, double>& driven) {
  std::map<std::string, double> given = driven;
  for (const IdleJoint& idle : fittings.idleJoints) {
    if (idle.position) {
      given.emplace(idle.name, *idle.position);
    }
  }
  std::vector<double> pose = mechanism.poseOf(fittings.keyframe);
  for (const JointInfo& joint : mechanism.joints()) {
    double& position = pose[joint.coordinate];
    position =
        given.contains(joint.name) ? given.at(joint.name) : std::clamp(position, joint.low, joint.high);
  }
  for (const Mimic& mimic : mechanism.mimics()) {
    if (!given.contains(mimic.follower.name)) {
      pose[mimic.follower.coordinate] = mimic.positionAt(pose[mimic.leader.coordinate]);
    }
  }
  if (!mechanism.loops().empty()) {
    LoopClosure(mechanism, leadingJoints(fittings, driven)).close(pose);
  }
  return pose;
}

std::vector<std::string> leadingJoints(const Fittings& fittings,
                                       const std::map<std::string, double>& driven) {
  std::vector<std::string> names;
  names.reserve(driven.size());
  for (const auto& entry : driven) {
    names.push_back(entry.first);
  }
  for (const IdleJoint& idle : fittings.idleJoints) {
    if (idle.position || idle.state != IdleState::Passive) {
      names.push_back(idle.name);
    }
  }
  return names;
}

bool floats(const Mechanism& mechanism, const Fittings& fittings) {
  return !fittings.fixedBase &&
         (mechanism.floats() || std::ranges::any_of(fittings.idleJoints, [&](const IdleJoint& idle) {
            return idle.state == IdleState::Passive &&
                   std::ranges::count(mechanism.baseJoints(), mechanism.joint(idle.name).id) > 0;
          }));
}

Kinematics::Kinematics(const Mechanism& mechanism, const Tool& tool)
    : mechanism_(mechanism),
      data_(mj_makeData(&mechanism.model())),
      frame_(mechanism.frame(tool.frame)),
      offset_(tool.offset),
      inChain_(mechanism.model().njnt) {
  const mjModel& model = mechanism.model();
  for (int body = frame_.body; body != 0; body = model.body_parentid[body]) {
    for (int joint = 0; joint < model.body_jntnum[body]; ++joint) {
      inChain_[model.body_jntadr[body] + joint] = true;
    }
  }
}

void Kinematics::place(std::span<const double> pose) {
  std::copy(pose.begin(), pose.end(), data_->qpos);
  mj_kinematics(&mechanism_.model(), data_.get());
}

Placement Kinematics::tool() const {
  const std::ptrdiff_t body = frame_.body;
  const double* turn = data_->xquat + 4 * body;
  const Placement ofBody{Vector3::from(data_->xpos + 3 * body), {turn[0], turn[1], turn[2], turn[3]}};
  return {ofBody * (frame_.inBody * offset_), ofBody.rotation * frame_.inBody.rotation};
}

Twist Kinematics::twistOf(const JointInfo& joint) const {
  Twist twist;
  if (const std::ptrdiff_t id = joint.id; inChain_[id]) {
    const Vector3 axis = Vector3::from(data_->xaxis + 3 * id);
    twist = joint.motion == Motion::Linear
                ? Twist{axis, {}}
                : Twist{axis.cross(tool().position - Vector3::from(data_->xanchor + 3 * id)), axis};
  }
  for (const Mimic& mimic : mechanism_.mimics()) {
    if (mimic.leader.id == joint.id) {
      const double ratio = mimic.ratioAt(data_->qpos[joint.coordinate]);
      const Twist more = twistOf(mimic.follower);
      twist = {twist.linear + ratio * more.linear, twist.angular + ratio * more.angular};
    }
  }
  return twist;
}

Twist Kinematics::twistAt(std::span<const double> velocity) const {
  const mjModel& model = mechanism_.model();
  mj_comPos(&model, data_.get());
  const Vector3 point = tool().position;
  std::vector<double> jacobian(6 * model.nv);
  mj_jac(&model, data_.get(), jacobian.data(), &jacobian[3 * model.nv],
         std::array{point.x, point.y, point.z}.data(), frame_.body);
  std::array<double, 6> twist{};
  mju_mulMatVec(twist.data(), jacobian.data(), velocity.data(), 6, static_cast<int>(model.nv));
  return {Vector3::from(twist.data()), Vector3::from(&twist[3])};
}

bool Kinematics::movesTool(const JointInfo& joint) const {
  for (int other = 0; other < std::ssize(inChain_) && mechanism_.isInLoop(joint.id); ++other) {
    if (inChain_[other] && mechanism_.shareLoops(joint.id, other)) {
      return true;
    }
  }
  const std::vector<Mimic>& mimics = mechanism_.mimics();
  return inChain_[joint.id] || std::any_of(mimics.begin(), mimics.end(), [&](const Mimic& mimic) {
           return mimic.leader.id == joint.id && movesTool(mimic.follower);
         });
}

bool Kinematics::toolFloats() const {
  for (int joint = 0; joint < std::ssize(inChain_); ++joint) {
    const int type = mechanism_.model().jnt_type[joint];
    if (inChain_[joint] && !mechanism_.isInLoop(joint) && (type == mjJNT_BALL || type == mjJNT_FREE)) {
      return true;
    }
  }
  return false;
}

double Kinematics::meanHeight() const {
  double sum = tool().position.z;
  double count = 1;
  for (std::size_t joint = 0; joint < inChain_.size(); ++joint) {
    if (inChain_[joint]) {
      sum += data_->xanchor[3 * joint + 2];
      count += 1;
    }
  }
  return sum / count;
}

std::optional<std::string> Kinematics::overlap() {
  const mjModel& model = mechanism_.model();
  mj_collision(&model, data_.get());
  for (const mjContact& contact : std::span(data_->contact, data_->ncon)) {
    if (contact.dist < 0 && contact.geom[0] >= 0 && contact.geom[1] >= 0) {
      return nameOrNumber(model, mjOBJ_BODY, model.geom_bodyid[contact.geom[0]]) + " and " +
             nameOrNumber(model, mjOBJ_BODY, model.geom_bodyid[contact.geom[1]]);
    }
  }
  return std::nullopt;
}

std::optional<std::string> Kinematics::brokenLimit() const {
  const auto axisOf = [&](std::ptrdiff_t site) {
    const double* axes = data_->site_xmat + 9 * site;
    return Vector3{axes[2], axes[5], axes[8]};
  };
  std::optional<std::string> worst;
  double maxExcess = 1e-9;  // rad. Less is rounding.
  for (const ConeLimit& limit : mechanism_.coneLimits()) {
    const Vector3 first = axisOf(limit.sites[0]);
    const Vector3 second = axisOf(limit.sites[1]);
    if (const double angle = std::atan2(first.cross(second).norm(), first.dot(second));
        angle - limit.angle > maxExcess) {
      maxExcess = angle - limit.angle;
      worst = fmt::format("{} is at {:.2f}°, past its limit of {:.2f}°", limit.name,
                          angle * 180 / std::numbers::pi, limit.angle * 180 / std::numbers::pi);
    }
  }
  return worst;
}

}  // namespace twinbench

#include "core/mechanism/kinematics.h"

#include <mujoco/mujoco.h>

#include <algorithm>

namespace twinbench {

std::vector<double> startingPose(const Mechanism& mechanism, const Fittings& fittings,
                                 const std::map<std::string, double>& driven) {
  std::map<std::string, double> given = driven;
  for (const IdleJoint& idle : fittings.idleJoints) {
    if (idle.position) {
      given.emplace(idle.name, *idle.position);
    }
  }
  std::vector<double> pose(mechanism.model().qpos0, mechanism.model().qpos0 + mechanism.model().nq);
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
  return pose;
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

bool Kinematics::movesTool(const JointInfo& joint) const {
  const std::vector<Mimic>& mimics = mechanism_.mimics();
  return inChain_[joint.id] || std::any_of(mimics.begin(), mimics.end(), [&](const Mimic& mimic) {
           return mimic.leader.id == joint.id && movesTool(mimic.follower);
         });
}

bool Kinematics::toolFloats() const {
  const std::vector<JointInfo>& joints = mechanism_.joints();
  return std::count(inChain_.begin(), inChain_.end(), true) >
         std::count_if(joints.begin(), joints.end(),
                       [&](const JointInfo& joint) { return inChain_[joint.id]; });
}

double Kinematics::meanHeight() const {
  double sum = tool().position.z;
  double count = 1;
  for (std::size_t joint = 0; joint < inChain_.size(); ++joint) {
    sum += inChain_[joint] ? data_->xanchor[3 * joint + 2] : 0.0;
    count += inChain_[joint] ? 1 : 0;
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

}  // namespace twinbench

#include "core/mechanism/mechanism.h"

#include <algorithm>

#include <mujoco/mujoco.h>

#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "core/mechanism/plain_tree.h"

namespace twinbench {

Mechanism::Mechanism(ModelHandle model)
    : model_(std::move(model)),
      obstacle_(twinbench::obstacleToPlainTree(*model_)),
      parameters_(describeBodies(*model_)) {
  for (int id = 0; id < model_->njnt; ++id) {
    const std::string name = nameOrNumber(*model_, mjOBJ_JOINT, id);
    const int type = model_->jnt_type[id];
    if (type == mjJNT_HINGE || type == mjJNT_SLIDE) {
      const Motion motion = type == mjJNT_HINGE ? Motion::Rotary : Motion::Linear;
      joints_.push_back({name, motion, id, coordinates_.size()});
      coordinates_.push_back({name + ".position", std::string(unit::position.on(motion))});
      continue;
    }
    if (type == mjJNT_FREE) {
      for (const char* axis : {".x", ".y", ".z"}) {
        coordinates_.push_back({name + axis, "m"});
      }
    }
    for (const char* part : {".qw", ".qx", ".qy", ".qz"}) {
      coordinates_.push_back({name + part, ""});
    }
  }
  for (std::size_t i = 0; i < coordinates_.size(); ++i) {
    coordinates_[i].rest = model_->qpos0[i];
  }
}

std::vector<int> Mechanism::actuatorsBeside(const std::vector<JointInfo>& joints) const {
  std::vector<int> others;
  for (std::ptrdiff_t id = 0; id < model_->nactuator; ++id) {
    const int type = model_->actuator_trntype[id];
    const auto isItsJoint = [&](const JointInfo& joint) {
      return joint.id == model_->actuator_trnid[2 * id];
    };
    if ((type != mjTRN_JOINT && type != mjTRN_JOINTINPARENT) ||
        std::none_of(joints.begin(), joints.end(), isItsJoint)) {
      others.push_back(static_cast<int>(id));
    }
  }
  return others;
}

const JointInfo& Mechanism::joint(std::string_view name) const {
  for (const JointInfo& candidate : joints_) {
    if (candidate.name == name) {
      return candidate;
    }
  }
  if (mj_name2id(model_.get(), mjOBJ_JOINT, std::string(name).c_str()) >= 0) {
    throw InputError("is a ball or free joint; only a hinge or a slide can take an actuator");
  }
  throw InputError("the model has no such hinge or slide joint. " + suggestion(name, namesOf(joints_)));
}

}  // namespace twinbench

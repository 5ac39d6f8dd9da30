#include "core/mechanism/mechanism.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"

namespace twinbench {

Mechanism::Mechanism(ModelHandle model) : model_(std::move(model)), parameters_(describeBodies(*model_)) {
  for (int id = 0; id < model_->njnt; ++id) {
    const char* given = mj_id2name(model_.get(), mjOBJ_JOINT, id);
    const std::string name = given != nullptr ? given : fmt::format("joint#{}", id);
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

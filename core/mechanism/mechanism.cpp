#include "core/mechanism/mechanism.h"

#include <algorithm>

#include <mujoco/mujoco.h>

#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "core/mechanism/plain_tree.h"

namespace twinbench {

double Mimic::positionAt(double leaderPosition) const {
  const double x = leaderPosition - leaderRest;
  const auto& [a, b, c, d, e] = coefficients;
  return a + x * (b + x * (c + x * (d + x * e)));
}

double Mimic::ratioAt(double leaderPosition) const {
  const double x = leaderPosition - leaderRest;
  return coefficients[1] + x * (2 * coefficients[2] + x * (3 * coefficients[3] + x * 4 * coefficients[4]));
}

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
      if (const double* range = model_->jnt_range + std::ptrdiff_t{2} * id; model_->jnt_limited[id]) {
        joints_.back().low = range[0];
        joints_.back().high = range[1];
      }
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
  findMimics();
  findFrames();
  findLoops();
  findConeLimits();
}

void Mechanism::findLoops() {
  inLoop_.resize(model_->njnt);
  for (int id = 0; id < model_->neq; ++id) {
    if (model_->eq_type[id] != mjEQ_CONNECT || !model_->eq_active0[id] ||
        (model_->opt.disableflags & (mjDSBL_CONSTRAINT | mjDSBL_EQUALITY)) != 0) {
      continue;
    }
    loops_.push_back(id);
    std::array ends{model_->eq_obj1id[id], model_->eq_obj2id[id]};
    if (model_->eq_objtype[id] == mjOBJ_SITE) {
      ends = {model_->site_bodyid[ends[0]], model_->site_bodyid[ends[1]]};
    }
    // A child's index is above its parent's, so the two ends climb until they meet.
    while (ends[0] != ends[1]) {
      int& body = *std::max_element(ends.begin(), ends.end());
      for (int joint = 0; joint < model_->body_jntnum[body]; ++joint) {
        inLoop_[model_->body_jntadr[body] + joint] = true;
      }
      body = model_->body_parentid[body];
    }
  }
}

void Mechanism::findConeLimits() {
  constexpr std::string_view prefix = "cone: ";
  for (int id = 0; id < model_->ntuple; ++id) {
    const std::string name = nameOrNumber(*model_, mjOBJ_TUPLE, id);
    const int first = model_->tuple_adr[id];
    if (name.starts_with(prefix) && model_->tuple_size[id] == 2 &&
        model_->tuple_objtype[first] == mjOBJ_SITE && model_->tuple_objtype[first + 1] == mjOBJ_SITE) {
      coneLimits_.push_back({name.substr(prefix.size()),
                             {model_->tuple_objid[first], model_->tuple_objid[first + 1]},
                             model_->tuple_objprm[first]});
    }
  }
}

std::optional<int> Mechanism::loadCellOf(std::string_view joint) const {
  const std::string name = std::string(joint) + '.' + std::string(loadCellChannel);
  const int id = mj_name2id(model_.get(), mjOBJ_SENSOR, name.c_str());
  const bool reads =
      id >= 0 && (model_->sensor_type[id] == mjSENS_FORCE || model_->sensor_type[id] == mjSENS_TORQUE);
  return reads ? std::optional(id) : std::nullopt;
}

void Mechanism::findMimics() {
  const auto jointOf = [&](int id) {
    return *std::find_if(joints_.begin(), joints_.end(),
                         [&](const JointInfo& joint) { return joint.id == id; });
  };
  std::vector<Mimic> waiting;
  for (int id = 0; id < model_->neq; ++id) {
    if (model_->eq_type[id] == mjEQ_JOINT && model_->eq_obj2id[id] >= 0 && model_->eq_active0[id]) {
      Mimic& mimic =
          waiting.emplace_back(Mimic{jointOf(model_->eq_obj1id[id]), jointOf(model_->eq_obj2id[id]), id});
      mimic.leaderRest = coordinates_[mimic.leader.coordinate].rest;
      std::copy_n(model_->eq_data + std::ptrdiff_t{mjNEQDATA} * id, 5, mimic.coefficients.begin());
      mimic.coefficients[0] += coordinates_[mimic.follower.coordinate].rest;
    }
  }
  const auto isReady = [&](const Mimic& mimic) {
    return std::none_of(waiting.begin(), waiting.end(),
                        [&](const Mimic& other) { return other.follower.id == mimic.leader.id; });
  };
  // Joints that follow each other in a ring have no leader. They stay constraints, and no more.
  for (auto next = std::find_if(waiting.begin(), waiting.end(), isReady); next != waiting.end();
       next = std::find_if(waiting.begin(), waiting.end(), isReady)) {
    mimics_.push_back(*next);
    waiting.erase(next);
  }
}

void Mechanism::findFrames() {
  for (int body = 0; body < model_->nbody; ++body) {
    const char* name = mj_id2name(model_.get(), mjOBJ_BODY, body);
    if (name != nullptr && mj_name2id(model_.get(), mjOBJ_SITE, name) < 0) {
      frames_.push_back({name, body});
    }
  }
  for (std::ptrdiff_t site = 0; site < model_->nsite; ++site) {
    if (const char* name = mj_id2name(model_.get(), mjOBJ_SITE, static_cast<int>(site))) {
      const double* turn = model_->site_quat + 4 * site;
      frames_.push_back({name,
                         model_->site_bodyid[site],
                         {Vector3::from(model_->site_pos + 3 * site), {turn[0], turn[1], turn[2], turn[3]}}});
    }
  }
}

const Mimic* Mechanism::mimicOf(std::string_view follower) const {
  const auto found = std::find_if(mimics_.begin(), mimics_.end(),
                                  [&](const Mimic& mimic) { return mimic.follower.name == follower; });
  return found == mimics_.end() ? nullptr : &*found;
}

const FrameInfo& Mechanism::frame(std::string_view name) const {
  for (const FrameInfo& candidate : frames_) {
    if (candidate.name == name) {
      return candidate;
    }
  }
  throw InputError("the model has no such link, body or site. " + suggestion(name, namesOf(frames_)));
}

std::vector<double> Mechanism::homePose() const {
  const int key = mj_name2id(model_.get(), mjOBJ_KEY, "home");
  return key < 0
             ? std::vector<double>()
             : std::vector(model_->key_qpos + key * model_->nq, model_->key_qpos + (key + 1) * model_->nq);
}

double Mechanism::extent() const {
  return model_->stat.extent;
}

double Mechanism::mass() const {
  return mj_getTotalmass(model_.get());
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

bool Mechanism::floats() const {
  return std::any_of(joints_.begin(), joints_.end(), [&](const JointInfo& joint) {
    const int root = model_->body_rootid[model_->jnt_bodyid[joint.id]];
    return model_->body_jntnum[root] > 0 && model_->jnt_type[model_->body_jntadr[root]] == mjJNT_FREE;
  });
}

std::vector<std::pair<std::string, bool>> Mechanism::ballAndFreeJoints() const {
  std::vector<std::pair<std::string, bool>> found;
  for (int id = 0; id < model_->njnt; ++id) {
    if (const int type = model_->jnt_type[id]; type == mjJNT_BALL || type == mjJNT_FREE) {
      found.emplace_back(nameOrNumber(*model_, mjOBJ_JOINT, id), type == mjJNT_FREE);
    }
  }
  return found;
}

}  // namespace twinbench

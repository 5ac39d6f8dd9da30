#include "core/robot/anatomy.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/mechanism/kinematics.h"
#include "core/mechanism/loop_closure.h"
#include "core/mechanism/structure.h"

namespace twinbench {
namespace {

constexpr double maxFingerMassFraction = 0.1;      // Heuristic: a finger's mass over the robot's.
constexpr std::ptrdiff_t scorePerNameRank = 1000;  // A tool's name outweighs the length of any chain.

using Words = std::vector<std::string_view>;
using Joints = std::set<int>;

/// From 1 for the last of `words` upwards; 0 if the name holds none. An underscore in a word stands for any
/// end of a word.
std::ptrdiff_t rankIn(const std::string& name, const Words& words) {
  std::string text = '_' + lowerCase(name) + '_';
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalpha(letter) == 0; }, '_');
  return words.end() - std::ranges::find_if(words, [&](std::string_view word) {
           return text.find(word) != std::string::npos;
         });
}

std::ptrdiff_t toolRankOf(const std::string& frame) {
  return rankIn(frame, {"tcp", "tool", "attachment", "flange", "effector", "_ee_", "_eef_", "tip_", "hand_"});
}

bool namesAFinger(const std::string& name) {
  return rankIn(name, {"finger", "knuckle", "jaw", "thumb", "claw"}) > 0;
}

bool isAtOrBelow(const mjModel& model, int body, int ancestor) {
  while (body > ancestor) {
    body = model.body_parentid[body];
  }
  return body == ancestor;
}

/// A body called "gripper" is the hand, and a joint called so is its finger.
bool isNamedFinger(const mjModel& model, const JointInfo& joint) {
  return namesAFinger(joint.name) || rankIn(joint.name, {"gripper"}) > 0 ||
         namesAFinger(nameOrNumber(model, mjOBJ_BODY, model.jnt_bodyid[joint.id]));
}

/// Whether it is coupled with a joint on another branch, as a gripper's two are.
bool isCoupledAcross(const Mechanism& mechanism, const JointInfo& joint) {
  const mjModel& model = mechanism.model();
  return std::ranges::any_of(mechanism.mimics(), [&](const Mimic& mimic) {
    const auto [upper, lower] =
        std::minmax(model.jnt_bodyid[mimic.leader.id], model.jnt_bodyid[mimic.follower.id]);
    return (mimic.leader.id == joint.id || mimic.follower.id == joint.id) &&
           !isAtOrBelow(model, lower, upper);
  });
}

bool isOfBase(const Mechanism& mechanism, int joint) {
  return std::ranges::count(mechanism.baseJoints(), joint) > 0;
}

/// The joints that move the frame, but for the base's. Those that carry it come last.
std::vector<JointInfo> chainTo(const Mechanism& mechanism, const FrameInfo& frame) {
  const std::vector<int> carriers = jointsBetween(mechanism.model(), {frame.body, 0});
  std::vector<JointInfo> chain = mechanism.joints();
  std::erase_if(chain, [&](const JointInfo& joint) {
    return isOfBase(mechanism, joint.id) || std::ranges::none_of(carriers, [&](int carrier) {
             return carrier == joint.id || mechanism.shareLoops(carrier, joint.id);
           });
  });
  std::ranges::stable_partition(
      chain, [&](const JointInfo& joint) { return std::ranges::count(carriers, joint.id) == 0; });
  return chain;
}

/// The tool, and one frame with as good a name at the end of each other chain of its length.
std::vector<FrameInfo> handsLike(const Mechanism& mechanism, const FrameInfo& tool) {
  const mjModel& model = mechanism.model();
  const std::size_t length = chainTo(mechanism, tool).size();
  std::vector<FrameInfo> hands{tool};
  for (const FrameInfo& frame : mechanism.frames()) {
    const auto isOnItsLink = [&](const FrameInfo& hand) {
      return model.body_weldid[hand.body] == model.body_weldid[frame.body];
    };
    if (toolRankOf(tool.name) > 0 && toolRankOf(frame.name) == toolRankOf(tool.name) &&
        std::ranges::none_of(hands, isOnItsLink) && chainTo(mechanism, frame).size() == length) {
      hands.push_back(frame);
    }
  }
  return hands;
}

/// Whatever a hand carries, what is named or coupled as fingers are, and all that moves with those.
Joints fingersOf(const Mechanism& mechanism, const std::vector<FrameInfo>& hands, const Kinematics& tool) {
  const mjModel& model = mechanism.model();
  Joints fingers;
  const auto isFinger = [&](const JointInfo& joint) {
    const int body = model.jnt_bodyid[joint.id];
    const bool turnsFreely = joint.motion == Motion::Rotary && !std::isfinite(joint.high);
    const bool isLight = model.body_subtreemass[body] <
                         maxFingerMassFraction * model.body_subtreemass[model.body_rootid[body]];
    return isNamedFinger(model, joint) || (isCoupledAcross(mechanism, joint) && isLight && !turnsFreely) ||
           std::ranges::any_of(hands,
                               [&](const FrameInfo& hand) {
                                 const int link = model.body_weldid[hand.body];
                                 return body != link && isAtOrBelow(model, body, link);
                               }) ||
           std::ranges::any_of(fingers, [&](int finger) {
             return isAtOrBelow(model, body, model.jnt_bodyid[finger]) ||
                    mechanism.shareLoops(finger, joint.id);
           });
  };
  for (std::size_t before = 1; std::exchange(before, fingers.size()) != fingers.size();) {
    for (const JointInfo& joint : mechanism.joints()) {
      if (!tool.movesTool(joint) && isFinger(joint)) {
        fingers.insert(joint.id);
      }
    }
  }
  return fingers;
}

/// The joints among `candidates` that the model's own actuators move, or that lead those.
Joints actuatedAmong(const Mechanism& mechanism, const Joints& candidates) {
  Joints actuated;
  for (int actuator = 0; actuator < mechanism.model().nactuator; ++actuator) {
    std::ranges::copy(jointsOfActuator(mechanism.model(), actuator), std::inserter(actuated, actuated.end()));
  }
  for (auto mimic = mechanism.mimics().rbegin(); mimic != mechanism.mimics().rend(); ++mimic) {
    if (actuated.contains(mimic->follower.id)) {
      actuated.insert(mimic->leader.id);
    }
  }
  std::erase_if(actuated, [&](int joint) { return !candidates.contains(joint); });
  return actuated;
}

/// For a model with no actuators: as many joints as the mechanism has freedoms, but for its casters.
Joints likelyDrivenAmong(const Mechanism& mechanism, Joints candidates) {
  const std::vector<int> spare =
      mechanism.loops().empty() ? std::vector<int>() : LoopClosure(mechanism, {}).spareJoints();
  for (const JointInfo& joint : mechanism.joints()) {
    const bool leads = std::ranges::count(spare, joint.id) > 0 ||
                       std::ranges::any_of(mechanism.mimics(),
                                           [&](const Mimic& mimic) { return mimic.leader.id == joint.id; });
    if ((mechanism.isInLoop(joint.id) && !leads) || rankIn(joint.name, {"caster", "castor", "passive"}) > 0) {
      candidates.erase(joint.id);
    }
  }
  return candidates;
}

/// A base that only slides and turns on level ground cannot fall.
bool canFall(const Mechanism& mechanism) {
  const mjModel& model = mechanism.model();
  const DataHandle data(mj_makeData(&model));
  mj_kinematics(&model, data.get());
  return mechanism.floats() || std::ranges::any_of(mechanism.baseJoints(), [&](std::ptrdiff_t joint) {
           return model.jnt_type[joint] == mjJNT_SLIDE &&
                  std::abs(mju_dot3(data->xaxis + 3 * joint, model.opt.gravity)) > 1e-6;
         });
}

bool hasSupport(const mjModel& model) {
  if (mju_norm3(model.opt.gravity) == 0 || (model.opt.disableflags & mjDSBL_GRAVITY) != 0) {
    return true;
  }
  Joints paired(model.pair_geom1, model.pair_geom1 + model.npair);
  paired.insert(model.pair_geom2, model.pair_geom2 + model.npair);
  for (int geom = 0; geom < model.ngeom && (model.opt.disableflags & mjDSBL_CONTACT) == 0; ++geom) {
    if (model.body_treeid[model.geom_bodyid[geom]] < 0 &&
        ((model.geom_contype[geom] | model.geom_conaffinity[geom]) != 0 || paired.contains(geom))) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string guessToolFrame(const Mechanism& mechanism) {
  std::string best;
  std::ptrdiff_t bestScore = -1;
  for (const FrameInfo& frame : mechanism.frames()) {
    const std::vector<JointInfo> chain = chainTo(mechanism, frame);
    std::ptrdiff_t score = chain.empty() ? 0 : 1;
    const auto isFinger = [&](const JointInfo& joint) {
      return isNamedFinger(mechanism.model(), joint) ||
             (isCoupledAcross(mechanism, joint) &&
              (joint.id == chain.back().id || mechanism.shareLoops(joint.id, chain.back().id)));
    };
    if (!chain.empty() && !namesAFinger(frame.name) && std::ranges::none_of(chain, isFinger)) {
      score += std::ssize(chain) + scorePerNameRank * toolRankOf(frame.name);
    }
    if (score >= bestScore) {
      best = frame.name;
      bestScore = score;
    }
  }
  return best;
}

Anatomy anatomyOf(const Mechanism& mechanism, const std::string& tool) {
  const mjModel& model = mechanism.model();
  const FrameInfo frame = locateErrors("the tool " + inQuotes(tool), [&] { return mechanism.frame(tool); });
  const std::vector<JointInfo> chain = chainTo(mechanism, frame);
  if (chain.empty()) {
    throw InputError(mechanism.joints().empty()
                         ? "the model has no hinge or slide joint to put an actuator on"
                         : "no joint moves the tool " + inQuotes(tool));
  }
  const std::vector<FrameInfo> hands = handsLike(mechanism, frame);
  const Kinematics kinematics(mechanism, {tool});
  const bool isOnlyAHand = isNamedFinger(model, chain.front());
  const Joints fingers = isOnlyAHand ? Joints() : fingersOf(mechanism, hands, kinematics);
  Joints candidates;
  for (const JointInfo& joint : mechanism.joints()) {
    if (!isOfBase(mechanism, joint.id) && !fingers.contains(joint.id) &&
        mechanism.mimicOf(joint.name) == nullptr) {
      candidates.insert(joint.id);
    }
  }
  Joints driven = actuatedAmong(mechanism, candidates);
  if (driven.empty()) {
    driven = likelyDrivenAmong(mechanism, candidates);
  }
  if (driven.empty()) {
    throw InputError("every joint of the model is passive, or is held by its closed loops");
  }

  const bool isFree = canFall(mechanism);
  Anatomy anatomy{.stands = isFree && hasSupport(model), .lacksGround = isFree && !hasSupport(model)};
  anatomy.hasLooseBodies =
      hasSupport(model) &&
      std::ranges::any_of(mechanism.ballAndFreeJoints(), [](const auto& joint) { return joint.second; });
  bool isOneLimb = true;
  for (const JointInfo& joint : mechanism.joints()) {
    const bool isOfTheRobot = std::ranges::any_of(driven, [&](int other) {
      return model.body_treeid[model.jnt_bodyid[other]] == model.body_treeid[model.jnt_bodyid[joint.id]];
    });
    if (driven.contains(joint.id)) {
      anatomy.driven.push_back(joint.name);
      isOneLimb = isOneLimb && kinematics.movesTool(joint);
    } else if (candidates.contains(joint.id)
                   ? isOfTheRobot || mechanism.isInLoop(joint.id) || kinematics.movesTool(joint)
                   : anatomy.stands && isOfBase(mechanism, joint.id)) {
      anatomy.passive.push_back(joint.name);
    }
  }
  if (!anatomy.stands && (isOneLimb || (toolRankOf(tool) > 0 && hands.size() <= 2))) {
    anatomy.hands = namesOf(hands);
  }
  return anatomy;
}

bool carries(const Mechanism& mechanism, const std::string& carrier, const std::string& joint) {
  const mjModel& model = mechanism.model();
  return isAtOrBelow(model, model.jnt_bodyid[mechanism.joint(joint).id],
                     model.jnt_bodyid[mechanism.joint(carrier).id]);
}

std::vector<std::string> homeKeyframes(const Mechanism& mechanism) {
  const std::vector<std::string> all = mechanism.keyframes();
  if (std::ranges::count(all, "home") > 0) {
    return {"home"};
  }
  std::vector<std::string> homes = all;
  std::erase_if(homes, [](const std::string& name) { return rankIn(name, {"_home_"}) == 0; });
  if (homes.empty() && canFall(mechanism)) {
    homes = all;
    std::erase_if(homes, [&](const std::string& name) { return all.size() > 1 && name != "stand"; });
  }
  return homes;
}

}  // namespace twinbench

#include "app/workflow/robot_defaults.h"

#include <algorithm>

#include "app/workflow/edits.h"
#include "app/workflow/robots.h"
#include "core/base/text.h"
#include "core/study/gravity_load.h"
#include "core/task/working_space.h"
#include "storage/experiment/resolve.h"
#include "storage/experiment/resolve_robot.h"

namespace twinbench {
namespace {

constexpr double gravityShare = 0.25;  // Of an actuator's peak torque: about what it can give for long.
constexpr double usualBandwidth = 4;   // Hz

/// From 1 for the last of `words` upwards; 0 if the name holds none.
std::ptrdiff_t rankIn(const std::string& name, const std::vector<std::string_view>& words) {
  return words.end() - std::find_if(words.begin(), words.end(), [&](std::string_view word) {
           return lowerCase(name).find(word) != std::string::npos;
         });
}

/// Whether the joint that carries a frame is coupled with one on another branch, as a gripper's two are.
bool isCoupledAcross(const Mechanism& mechanism, const Kinematics& kinematics, const JointInfo& last) {
  return std::any_of(mechanism.mimics().begin(), mechanism.mimics().end(), [&](const Mimic& mimic) {
    return (mimic.leader.id == last.id || mimic.follower.id == last.id) &&
           kinematics.carriesTool(mimic.leader) != kinematics.carriesTool(mimic.follower);
  });
}

/// Of the joints in closed loops, the model's own actuators show which are driven, if it has any.
bool followsItsLoop(const Mechanism& mechanism, const JointInfo& joint) {
  const std::size_t actuators = mechanism.actuatorsBeside({}).size();
  return mechanism.isInLoop(joint.id) && actuators > 0 &&
         mechanism.actuatorsBeside({joint}).size() == actuators;
}

void equipJoint(ExperimentBundle& bundle, const Mechanism& mechanism, const JointInfo& joint) {
  const bool isInLoop = mechanism.isInLoop(joint.id);
  assignRole(bundle, joint.name, isInLoop && joint.motion == Motion::Linear ? "generic-screw" : "pulse115");
  if (isInLoop) {
    setInitialPosition(bundle, joint.name,
                       std::clamp(mechanism.coordinates()[joint.coordinate].rest, joint.low, joint.high));
  }
}

}  // namespace

std::string guessToolFrame(const Mechanism& mechanism) {
  std::string best;
  std::ptrdiff_t bestScore = -1;
  for (const FrameInfo& frame : mechanism.frames()) {
    const Kinematics kinematics(mechanism, {frame.name});
    std::vector<JointInfo> chain = mechanism.joints();
    std::erase_if(chain, [&](const JointInfo& joint) {
      return !kinematics.carriesTool(joint) &&
             (!mechanism.isInLoop(joint.id) || !kinematics.movesTool(joint));
    });
    std::ptrdiff_t score = chain.empty() ? 0 : 1;
    if (!chain.empty() && rankIn(frame.name, {"finger", "knuckle", "jaw"}) == 0 &&
        !isCoupledAcross(mechanism, kinematics, chain.back())) {
      score += std::ssize(chain) + 1000 * rankIn(frame.name, {"tcp", "tool", "attachment", "flange",
                                                              "effector", "ee_", "_ee", "tip", "hand"});
    }
    if (score >= bestScore) {
      best = frame.name;
      bestScore = score;
    }
  }
  return best;
}

void equipRobot(ExperimentBundle& bundle, const Tool& tool) {
  const Mechanism& mechanism = *bundle.model->mechanism;
  ExperimentSpec& spec = bundle.spec;
  spec.fittings = {.tool = tool, .contacts = mechanism.floats()};
  spec.otherJoints = IdleState::Locked;
  spec.simulation.recordRate = 1000;
  const Kinematics kinematics =
      locateErrors("the tool " + inQuotes(tool.frame), [&] { return Kinematics(mechanism, tool); });
  for (const JointInfo& joint : mechanism.joints()) {
    if (followsItsLoop(mechanism, joint)) {
      assignRole(bundle, joint.name, "passive");
    } else if (kinematics.movesTool(joint) && mechanism.mimicOf(joint.name) == nullptr) {
      equipJoint(bundle, mechanism, joint);
    }
  }
  if (spec.joints.empty()) {
    throw InputError(mechanism.joints().empty()
                         ? "the model has no hinge or slide joint to put an actuator on"
                         : "no joint moves the tool " + inQuotes(tool.frame));
  }
  if (!mechanism.loops().empty()) {
    return;  // Its own pose is one in which it is known to assemble.
  }
  const Experiment experiment = resolve(bundle);
  const std::vector<GravityLoad> loads = gravityLoads(experiment, PoseRange::Any);
  if (std::any_of(loads.begin(), loads.end(),
                  [](const GravityLoad& load) { return load.needed > gravityShare * load.available; })) {
    applyRoleChoice(bundle, "generic-100");
  }
  if (const std::vector<double> home = mechanism.homePose(); !home.empty()) {
    for (const JointInfo& joint : mechanism.joints()) {
      if (mechanism.mimicOf(joint.name) == nullptr) {
        setInitialPosition(bundle, joint.name, std::clamp(home[joint.coordinate], joint.low, joint.high));
      }
    }
  } else if (const Arm arm = armOf(taskProblemOf(bundle, experiment));
             arm.joints.size() >= 3 && !mechanism.floats()) {
    const std::vector<double> positions = workingPositions(arm);
    for (std::size_t i = 0; i < positions.size(); ++i) {
      setInitialPosition(bundle, arm.joints[i], positions[i]);
    }
  }
}

double fitGains(ExperimentBundle& bundle) {
  const Experiment experiment = resolve(standingStill(bundle));
  const double highest = suggestGains(experiment, usualBandwidth).highestBandwidth;
  const double bandwidth = std::clamp(std::floor(7 * highest) / 10, 0.1, usualBandwidth);
  applyGains(bundle, suggestGains(experiment, bandwidth));
  return bandwidth;
}

}  // namespace twinbench

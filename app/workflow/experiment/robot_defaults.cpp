#include "app/workflow/experiment/robot_defaults.h"

#include <algorithm>
#include <span>

#include "app/workflow/experiment/edits.h"
#include "app/workflow/experiment/robots.h"
#include "core/base/text.h"
#include "core/task/working_space.h"
#include "storage/resolve/resolve.h"
#include "storage/resolve/resolve_robot.h"

namespace twinbench {
namespace {

/// The gravity load above which a larger actuator is chosen, as a fraction of peak torque. Heuristic: roughly
/// the continuous torque.
constexpr double maxGravityFraction = 0.25;
constexpr double defaultBandwidth = 4;       // Hz; heuristic
constexpr double minDefaultBandwidth = 0.1;  // Hz; one step of the rounding in `fitGains`

/// An attached model's keyframe has only its own joints, and an experiment names only one keyframe.
void addOtherHomes(ExperimentBundle& bundle, const std::vector<std::string>& keyframes) {
  const Mechanism& mechanism = *bundle.model->mechanism;
  const std::vector<double> first = mechanism.poseOf(keyframes.front());
  for (const std::string& keyframe : std::span(keyframes).subspan(1)) {
    const std::vector<double> pose = mechanism.poseOf(keyframe);
    for (const JointInfo& joint : mechanism.joints()) {
      const double restPosition = mechanism.coordinates()[joint.coordinate].rest;
      const bool isPassiveInLoop = mechanism.isInLoop(joint.id) && roleOf(bundle, joint.name) == "passive";
      if (first[joint.coordinate] == restPosition && pose[joint.coordinate] != restPosition &&
          !isPassiveInLoop && mechanism.mimicOf(joint.name) == nullptr) {
        setInitialPosition(bundle, joint.name, std::clamp(pose[joint.coordinate], joint.low, joint.high));
      }
    }
  }
}

/// A joint whose zero is out of its range, as a quadruped's knee is, starts in the middle and not on a stop.
void startWithinRanges(ExperimentBundle& bundle) {
  const Mechanism& mechanism = *bundle.model->mechanism;
  for (const std::string& name : namesOf(bundle.spec.joints)) {
    const JointInfo& joint = mechanism.joint(name);
    if (const double restPosition = mechanism.coordinates()[joint.coordinate].rest;
        restPosition < joint.low || restPosition > joint.high) {
      setInitialPosition(bundle, name, (joint.low + joint.high) / 2);
    }
  }
}

/// A joint that two arms share, such as a waist, stays as it is.
void startInWorkingPoses(ExperimentBundle& bundle, const std::vector<std::string>& hands) {
  const Mechanism& mechanism = *bundle.model->mechanism;
  const auto moves = [&](const std::string& joint, const std::string& hand) {
    return Kinematics(mechanism, {hand}).movesTool(mechanism.joint(joint));
  };
  for (const std::string& hand : hands) {
    TaskProblem problem = taskProblemOf(bundle, resolve(bundle));
    if (hand != hands.front()) {
      problem.arm.tool = Tool{hand};
    }
    std::erase_if(problem.arm.joints, [&](const std::string& joint) {
      return std::ranges::any_of(hands,
                                 [&](const std::string& any) { return moves(joint, any) != (any == hand); });
    });
    if (problem.arm.joints.size() >= 3) {
      const Arm arm = armOf(problem);
      const std::vector<double> positions = workingPositions(arm);
      for (std::size_t i = 0; i < positions.size(); ++i) {
        setInitialPosition(bundle, arm.joints[i], positions[i]);
      }
    }
  }
}

/// Assigns default actuators, joint states and a starting pose. Returns notes on the choices made.
Warnings equipRobot(ExperimentBundle& bundle, const Tool& tool) {
  const Mechanism& mechanism = *bundle.model->mechanism;
  const Anatomy anatomy = anatomyOf(mechanism, tool.frame);
  const std::vector<std::string> homes = homeKeyframes(mechanism);
  ExperimentSpec& spec = bundle.spec;
  spec.fittings = {.tool = tool,
                   .contacts = anatomy.stands || anatomy.hasLooseBodies,
                   .keyframe = homes.empty() ? "" : homes.front(),
                   .fixedBase = anatomy.lacksGround};
  spec.otherJoints = IdleState::Locked;
  spec.simulation.recordRate = robotRecordRate;
  for (const std::string& name : anatomy.passive) {
    spec.fittings.idleJoints.push_back({name, IdleState::Passive});
  }
  bool drivesLoops = false;
  for (const std::string& name : anatomy.driven) {
    const JointInfo& joint = mechanism.joint(name);
    drivesLoops = drivesLoops || mechanism.isInLoop(joint.id);
    assignRole(bundle, name,
               mechanism.isInLoop(joint.id) && joint.motion == Motion::Linear ? "generic-screw" : "pulse115");
  }
  if (!homes.empty()) {
    addOtherHomes(bundle, homes);
  } else if (!drivesLoops) {  // Loops are known to assemble in the model's own pose.
    startWithinRanges(bundle);
    startInWorkingPoses(bundle, anatomy.hands);
  }
  if (!drivesLoops &&
      std::ranges::any_of(gravityLoads(resolve(bundle), PoseRange::Any), [](const GravityLoad& load) {
        return load.needed > maxGravityFraction * load.available;
      })) {
    applyRoleChoice(bundle, "generic-100");
  }
  if (!anatomy.lacksGround) {
    return {};
  }
  return {
      Finding::note("base-fixed", "",
                    "The floating base is held fixed, since the model has no ground to stand on. To free it, "
                    "set mechanism.fixed_base = false.")};
}

}  // namespace

ImportedRobot importRobot(ExperimentBundle loaded, Tool tool) {
  if (tool.frame.empty()) {
    tool.frame = guessToolFrame(*loaded.model->mechanism);
  }
  Warnings findings = loaded.model->warnings;
  addUnique(findings, equipRobot(loaded, tool));
  return {std::move(loaded), std::move(findings)};
}

std::vector<GravityLoad> reviewRobot(const ExperimentBundle& bundle, Warnings& findings) {
  const Experiment experiment = resolve(standingStill(bundle));
  std::vector<GravityLoad> loads = gravityLoads(experiment, PoseRange::Any);
  for (const GravityLoad& load : loads) {
    if (load.exceedsStallTorque()) {
      addUnique(findings, {load.warning()});
    }
  }
  addUnique(findings, modelNotes(experiment));
  return loads;
}

double fitGains(ExperimentBundle& bundle) {
  const Experiment experiment = resolve(standingStill(bundle));
  const double maxBandwidth = suggestGains(experiment, defaultBandwidth).maxBandwidth;
  // 70 % of the speed loops' limit (a heuristic margin), rounded down to 0.1 Hz.
  const double bandwidth =
      std::clamp(std::floor(7 * maxBandwidth) / 10, minDefaultBandwidth, defaultBandwidth);
  applyGains(bundle, suggestGains(experiment, bandwidth));
  return bandwidth;
}

}  // namespace twinbench

#include "app/workflow/experiment/robots.h"

#include <algorithm>

#include <fnmatch.h>
#include "app/workflow/experiment/edits.h"
#include "app/workflow/experiment/loading.h"
#include "app/workflow/experiment/robot_defaults.h"
#include "core/base/text.h"
#include "storage/experiment/catalogue.h"
#include "storage/experiment/parameter_file.h"
#include "storage/file/files.h"
#include "storage/resolve/resolve.h"
#include "storage/resolve/resolve_robot.h"

namespace twinbench {
namespace {

/// The joint with this name, or null.
template <class Joints>
auto* jointNamed(Joints& joints, const std::string& name) {
  const auto found =
      std::find_if(joints.begin(), joints.end(), [&](const auto& joint) { return joint.name == name; });
  return found == joints.end() ? nullptr : &*found;
}

void dropUnusedSets(ExperimentBundle& bundle) {
  std::erase_if(bundle.parameterSets, [&](const auto& entry) {
    return std::none_of(bundle.spec.joints.begin(), bundle.spec.joints.end(),
                        [&](const JointSpec& joint) { return joint.actuator == entry.first; });
  });
}

void assignActuator(ExperimentBundle& bundle, const JointInfo& joint, const std::string& actuator) {
  std::vector<JointSpec>& joints = bundle.spec.joints;
  const Blob file = bundle.parameterSets.contains(actuator)
                        ? Blob(writeParameterSet(bundle.parameterSets.at(actuator)))
                        : loadParameterFile(actuator);
  if (jointNamed(joints, joint.name) != nullptr) {
    setActuator(bundle, bundle.jointIndex(joint.name), actuator, file);
    return;
  }
  bundle.parameterSets[actuator] =
      readParameterSet(file.bytes(), actuator, {joint.motion, bundle.model->mechanism.get()});
  const auto later = std::find_if(joints.begin(), joints.end(), [&](const JointSpec& other) {
    return bundle.model->mechanism->joint(other.name).id > joint.id;
  });
  const double keyframePosition =
      bundle.model->mechanism->poseOf(bundle.spec.fittings.keyframe)[joint.coordinate];
  joints.insert(later, {.name = joint.name,
                        .actuator = actuator,
                        .homePosition = initialPositionOf(bundle, joint.name)
                                            .value_or(std::clamp(keyframePosition, joint.low, joint.high))});
  std::erase_if(bundle.spec.fittings.idleJoints,
                [&](const IdleJoint& idle) { return idle.name == joint.name; });
}

}  // namespace

std::string roleOf(const ExperimentBundle& bundle, const std::string& joint) {
  if (const JointSpec* driven = jointNamed(bundle.spec.joints, joint)) {
    return driven->actuator;
  }
  const Fittings fittings = fittingsOf(bundle);
  const IdleJoint* idle = jointNamed(fittings.idleJoints, joint);
  return std::string(
      idleStateNames.at(static_cast<std::size_t>(idle != nullptr ? idle->state : IdleState::Passive)));
}

void assignRole(ExperimentBundle& bundle, const std::string& joint, const std::string& role) {
  const JointInfo info = locateErrors(joint, [&] { return bundle.model->mechanism->joint(joint); });
  const auto* const state = std::find(idleStateNames.begin(), idleStateNames.end(), role);
  if (role == roleOf(bundle, joint)) {
    return;
  }
  if (state == idleStateNames.end()) {
    assignActuator(bundle, info, role);
    return;
  }
  if (bundle.spec.joints.size() == 1 && bundle.spec.joints.front().name == joint) {
    throw InputError("at least one joint needs an actuator");
  }
  const IdleJoint idle{joint, static_cast<IdleState>(state - idleStateNames.begin()),
                       initialPositionOf(bundle, joint)};
  const auto isThisJoint = [&](const auto& each) { return each.name == joint; };
  std::erase_if(bundle.spec.joints, isThisJoint);
  std::erase_if(bundle.spec.fittings.idleJoints, isThisJoint);
  bundle.spec.fittings.idleJoints.push_back(
      {joint, idle.state,
       idle.position ? std::optional(std::clamp(*idle.position, info.low, info.high)) : std::nullopt});
  dropUnusedSets(bundle);
}

void assignRoles(ExperimentBundle& bundle, const std::map<std::string, std::string>& roles) {
  const std::map<std::string, ParameterSet> before =
      bundle.parameterSets;  // Two joints may swap their actuators.
  for (const bool idle : {false, true}) {
    for (const auto& [joint, role] : roles) {
      if ((std::find(idleStateNames.begin(), idleStateNames.end(), role) != idleStateNames.end()) == idle) {
        bundle.parameterSets.insert(before.begin(), before.end());
        assignRole(bundle, joint, role);
      }
    }
  }
  dropUnusedSets(bundle);
}

void applyRoleChoice(ExperimentBundle& bundle, const std::string& choice) {
  if (const std::size_t colon = choice.rfind(':'); colon != std::string::npos && !fileExists(choice)) {
    const std::string pattern = choice.substr(0, colon);
    std::vector<std::string> joints = namesOf(bundle.spec.joints);
    std::erase_if(joints,
                  [&](const std::string& joint) { return fnmatch(pattern.c_str(), joint.c_str(), 0) != 0; });
    for (const std::string& joint : joints.empty() ? std::vector{pattern} : joints) {
      assignRole(bundle, joint, choice.substr(colon + 1));
    }
    return;
  }
  for (const std::string& joint : namesOf(bundle.spec.joints)) {
    assignRole(bundle, joint, choice);
  }
}

std::optional<double> initialPositionOf(const ExperimentBundle& bundle, const std::string& joint) {
  if (const JointSpec* driven = jointNamed(bundle.spec.joints, joint)) {
    return driven->initialPosition ? driven->initialPosition : driven->homePosition;
  }
  const IdleJoint* idle = jointNamed(bundle.spec.fittings.idleJoints, joint);
  return idle != nullptr ? idle->position : std::nullopt;
}

void setInitialPosition(ExperimentBundle& bundle, const std::string& joint, double position) {
  const JointInfo& info = bundle.model->mechanism->joint(joint);
  constexpr double maxPosition = 1e9;  // rad or m; keeps the position of an unlimited joint finite.
  position = Range{std::max(info.low, -maxPosition), std::min(info.high, maxPosition)}.check(
      position, unit::position.on(info.motion));
  if (JointSpec* driven = jointNamed(bundle.spec.joints, joint)) {
    const bool overrides = driven->initialPosition || driven->measured ||
                           std::holds_alternative<RecordingUse>(driven->reference);
    if (overrides) {
      driven->initialPosition = position;
    } else {
      driven->homePosition = position;
    }
  } else if (IdleJoint* idle = jointNamed(bundle.spec.fittings.idleJoints, joint)) {
    idle->position = position;
  } else {
    const auto* const state = std::find(idleStateNames.begin(), idleStateNames.end(), roleOf(bundle, joint));
    bundle.spec.fittings.idleJoints.push_back(
        {joint, static_cast<IdleState>(state - idleStateNames.begin()), position});
  }
}

void setProgram(ExperimentBundle& bundle, const ToolProgram& program) {
  ExperimentSpec& spec = bundle.spec;
  const Mechanism& mechanism = *bundle.model->mechanism;
  giveTool(bundle);
  const Kinematics kinematics(mechanism, *spec.fittings.tool);
  for (JointSpec& joint : spec.joints) {
    if (program && kinematics.movesTool(mechanism.joint(joint.name))) {
      joint.reference = {};
    }
  }
  if (program.isoTest.has_value() != spec.program.isoTest.has_value()) {
    spec.simulation.recordRate = program.isoTest ? isoRecordRate : robotRecordRate;
  }
  spec.simulation.duration.reset();
  spec.program = program;
  if (!program.task || !program.task->isDrawn()) {
    spec.toolRecordings = {};
  }
}

void setIsoTest(ExperimentBundle& bundle, const IsoTest& test) {
  const ToolProgram& before = bundle.spec.program;
  setProgram(bundle,
             {.isoTest = test, .orients = before.orients, .suppliesVelocity = before.suppliesVelocity});
  bundle.spec.program.isoTest->cube = resolve(bundle).task->cube;
}

Placement initialToolPlacement(const ExperimentBundle& bundle) {
  const Mechanism& mechanism = *bundle.model->mechanism;
  Kinematics kinematics(mechanism, bundle.spec.fittings.tool.value_or(Tool{guessToolFrame(mechanism)}));
  kinematics.place(startingPose(resolve(standingStill(bundle))));
  return kinematics.tool();
}

ExperimentBundle standingStill(ExperimentBundle bundle) {
  bundle.spec.program = {};
  bundle.spec.toolRecordings = {};
  return bundle;
}

void setEncoderNoise(ExperimentBundle& bundle, double deviation) {
  for (std::size_t joint = 0; joint < bundle.spec.joints.size(); ++joint) {
    if (findParameter(parametersOf(bundle.setOf(bundle.spec.joints[joint]).kind), "sensor.output_noise") !=
        nullptr) {
      setParameter(bundle, joint, "sensor.output_noise", deviation);
    }
  }
}

ExperimentBundle namedFrom(const std::string& path, ExperimentBundle bundle, const std::string& modelPath) {
  bundle.spec.model = isBenchName(modelPath) ? modelPath : relativeTo(path, modelPath);
  for (std::string& folder : bundle.spec.packagePaths) {
    folder = relativeTo(path, folder);
  }
  for (JointSpec& joint : bundle.spec.joints) {
    if (!catalogueFile(joint.actuator)) {
      const ParameterSet set = bundle.setOf(joint);
      joint.actuator = relativeTo(path, joint.actuator);
      bundle.parameterSets.emplace(joint.actuator, set);
    }
  }
  return bundle;
}

void writeExperimentFile(const ExperimentBundle& bundle, const std::string& modelPath,
                         const std::string& path) {
  writeFile(path,
            [&](const WriteText& write) { write(writeExperiment(namedFrom(path, bundle, modelPath))); });
}

}  // namespace twinbench

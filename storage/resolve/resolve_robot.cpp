#include "storage/resolve/resolve_robot.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/actuator/actuator.h"
#include "core/base/text.h"
#include "core/mechanism/mounting_parameters.h"
#include "core/simulation/setup.h"
#include "storage/resolve/resolve_recording.h"

namespace twinbench {
namespace {

constexpr double standingDuration = 2;  // s, for a robot that only holds its pose.

// Heuristic. An initial position is compared with a first sample that comes within `maxFirstSampleDelay` of
// the start, and a larger difference than these tolerances is warned of.
constexpr double maxFirstSampleDelay = 0.02;   // s
constexpr double startAngleTolerance = 0.1;    // rad
constexpr double startLengthTolerance = 0.01;  // m

/// A fraction of a joint's range, so that a reference which is an end stop, rounded, is not warned of.
constexpr double endStopTolerance = 1e-4;

template <class Joints>
bool lists(const Joints& joints, const std::string& name) {
  return std::any_of(joints.begin(), joints.end(), [&](const auto& joint) { return joint.name == name; });
}

/// Whether a driven joint mimics this one, directly or through others.
bool leadsADrivenJoint(const ExperimentBundle& bundle, const std::string& joint) {
  const std::vector<Mimic>& mimics = bundle.model->mechanism->mimics();
  return std::any_of(mimics.begin(), mimics.end(), [&](const Mimic& mimic) {
    return mimic.leader.name == joint &&
           (lists(bundle.spec.joints, mimic.follower.name) || leadsADrivenJoint(bundle, mimic.follower.name));
  });
}

bool followsADrivenLoop(const ExperimentBundle& bundle, const JointInfo& joint) {
  const Mechanism& mechanism = *bundle.model->mechanism;
  return std::ranges::any_of(bundle.spec.joints, [&](const JointSpec& driven) {
    return mechanism.shareLoops(joint.id, mechanism.joint(driven.name).id);
  });
}

void lockBase(const ExperimentBundle& bundle, Fittings& fittings) {
  const Mechanism& mechanism = *bundle.model->mechanism;
  for (const JointInfo& joint : mechanism.joints()) {
    if (std::ranges::count(mechanism.baseJoints(), joint.id) == 0 || lists(bundle.spec.joints, joint.name)) {
      continue;
    }
    if (!lists(fittings.idleJoints, joint.name)) {
      fittings.idleJoints.push_back({joint.name});
    }
    std::ranges::find(fittings.idleJoints, joint.name, &IdleJoint::name)->state = IdleState::Locked;
  }
}

void checkChain(const ExperimentBundle& bundle, Experiment& experiment) {
  const Mechanism& mechanism = *experiment.mechanism;
  const Kinematics kinematics(mechanism, *experiment.fittings.tool);
  for (const JointSpec& joint : bundle.spec.joints) {
    if (joint.hasOwnReference() && kinematics.movesTool(mechanism.joint(joint.name))) {
      throw InputError(fmt::format(
          "{} moves the tool, so the task steers it. Remove its reference, or lock it", joint.name));
    }
  }
  std::vector<std::string> passive;
  if (kinematics.toolFloats() && !experiment.fittings.fixedBase) {
    passive.emplace_back("a ball or free joint");
  }
  std::vector<IdleJoint> restrained = experiment.fittings.idleJoints;
  std::erase_if(restrained, [](const IdleJoint& idle) { return idle.state == IdleState::Passive; });
  for (const JointInfo& joint : mechanism.joints()) {
    if (kinematics.movesTool(joint) && !lists(experiment.joints, joint.name) &&
        !lists(restrained, joint.name) && mechanism.mimicOf(joint.name) == nullptr &&
        !mechanism.isInLoop(joint.id)) {
      passive.push_back(joint.name);
    }
  }
  if (!passive.empty()) {
    experiment.warnings.push_back(Finding::warning(
        "passive-in-task", "",
        fmt::format("The task is planned as if these stayed where they start, but they are passive: {}.",
                    join(passive))));
  }
}

void checkStart(const JointSpec& spec, const JointSetup& joint, Experiment& experiment) {
  const Series measured = joint.measured.series[Quantity::Position].withoutMissing();
  const Motion motion = experiment.mechanism->joint(joint.name).motion;
  if (spec.initialPosition && !measured.empty() &&
      measured.time.front() < experiment.start + maxFirstSampleDelay &&
      std::abs(measured.value.front() - joint.initialPosition) >
          (motion == Motion::Rotary ? startAngleTolerance : startLengthTolerance)) {
    const std::string_view unit = unit::position.on(motion);
    experiment.warnings.push_back(Finding::warning(
        "start-differs-from-recording", joint.name,
        fmt::format(
            "{} starts at its initial_position of {}, but its recording starts at {}. Remove the key to "
            "start where the recording does.",
            joint.name, formatQuantity(joint.initialPosition, unit, 4),
            formatQuantity(measured.value.front(), unit, 4))));
  }
}

void followPlan(const TaskPlan& plan, const JointSpec& spec, JointSetup& joint) {
  joint.reference = plan.references.at(joint.name);
  if (!joint.reference.load.empty() && spec.inputs.contains(JointInput::Load)) {
    throw InputError(
        fmt::format("joint {}: has a load of its own, so it cannot take the compliance test's. Leave "
                    "that out of `tests`",
                    joint.name));
  }
  joint.initialPosition = joint.reference.series[Quantity::Position].value.front();
}

void readPlayedAxes(ToolProgram& program, const ExperimentBundle& bundle, Warnings& warnings) {
  for (std::size_t i = 0; program.task && i < toolAxisNames.size(); ++i) {
    if (std::optional<Segments>& axis = program.task->axes[i]) {
      locateErrors(std::string(toolAxisNames[i]), [&] {
        readRecordedSegments(*axis, bundle.spec.toolRecordings[i], bundle, Quantity::Position,
                             motionOfAxis(i), warnings);
      });
    }
  }
}

}  // namespace

std::shared_ptr<const TaskPlan> PlanCache::planOf(const TaskProblem& problem) {
  if (const std::lock_guard lock(mutex_); plan_ && problem == problem_) {
    return plan_;
  }
  auto plan = std::make_shared<const TaskPlan>(planTask(problem));
  const std::lock_guard lock(mutex_);
  problem_ = problem;
  return plan_ = plan;
}

Fittings fittingsOf(const ExperimentBundle& bundle) {
  const ExperimentSpec& spec = bundle.spec;
  const Mechanism& mechanism = *bundle.model->mechanism;
  Fittings fittings = spec.fittings;
  if (fittings.fixedBase) {
    lockBase(bundle, fittings);
  }
  const auto isUnlisted = [&](const std::string& joint) {
    return !lists(spec.joints, joint) && !lists(fittings.idleJoints, joint);
  };
  for (const JointInfo& joint : mechanism.joints()) {
    if (spec.otherJoints != IdleState::Passive && isUnlisted(joint.name) &&
        mechanism.mimicOf(joint.name) == nullptr && !leadsADrivenJoint(bundle, joint.name) &&
        !followsADrivenLoop(bundle, joint)) {
      fittings.idleJoints.push_back({joint.name, spec.otherJoints});
    }
  }
  for (const Mimic& mimic : mechanism.mimics()) {
    if (fittings.locks(mimic.leader.name) && isUnlisted(mimic.follower.name)) {
      fittings.idleJoints.push_back({mimic.follower.name, IdleState::Locked});
    }
  }
  return fittings;
}

double homePositionOf(const ExperimentBundle& bundle, const JointSpec& joint, const Reference& reference) {
  const Mechanism& mechanism = *bundle.model->mechanism;
  const JointInfo& info = mechanism.joint(joint.name);
  const std::string& keyframe = bundle.spec.fittings.keyframe;
  if (!joint.homePosition && keyframe.empty()) {
    return std::clamp(0.0, info.low, info.high);
  }
  if (const Series& played = reference.series[Quantity::Position]; !played.empty()) {
    return std::clamp(played.value.front(), info.low, info.high);
  }
  return joint.homePosition.value_or(
      std::clamp(mechanism.poseOf(keyframe)[info.coordinate], info.low, info.high));
}

void checkTable(const Experiment& experiment) {
  constexpr double maxDepth = 0.05;  // m
  const double table = tableIn(experiment.bodyValues).height;
  if (table == -unlimited || !experiment.fittings.tool) {
    return;
  }
  Kinematics kinematics(*experiment.mechanism, *experiment.fittings.tool);
  kinematics.place(startingPose(experiment));
  if (const double height = kinematics.tool().position.z; height < table - maxDepth) {
    throw InputError(fmt::format(
        "{} starts at a height of {}, far below table.height = {}. For no table, it is -inf",
        experiment.fittings.tool->frame, formatQuantity(height, "m", 3), formatQuantity(table, "m")));
  }
}

Warnings rangeWarnings(const Experiment& experiment) {
  Warnings warnings;
  for (const JointSetup& joint : experiment.joints) {
    JointInfo info = experiment.mechanism->joint(joint.name);
    for (const auto& [end, stop] : {std::pair{"lower", &info.low}, {"upper", &info.high}}) {
      const auto own = experiment.bodyValues.find(fmt::format("joint.{}.{}", joint.name, end));
      *stop = own != experiment.bodyValues.end() ? own->second : *stop;
    }
    const Series& reference = joint.reference.series[Quantity::Position];
    const auto excessOf = [&](double position) {
      return std::max(info.low - position, position - info.high);
    };
    const std::span played(reference.value.data(),
                           std::ranges::upper_bound(reference.time, experiment.end) - reference.time.begin());
    const auto furthest = std::ranges::max_element(played, {}, excessOf);
    if (furthest != played.end() && excessOf(*furthest) > endStopTolerance * (info.high - info.low) &&
        commandedQuantity(modeOf(makeActuator(joint.actuatorKind, joint.parameters))) == Quantity::Position) {
      const std::string_view unit = unit::position.on(info.motion);
      const std::string text = fmt::format(
          "{} is sent to {}, beyond its end stop at {}.", joint.name, formatQuantity(*furthest, unit, 4),
          formatQuantity(std::clamp(*furthest, info.low, info.high), unit, 4));
      // Beside a measurement, it is what the hardware was sent.
      warnings.push_back(joint.measured.series[Quantity::Position].empty()
                             ? Finding::warning("reference-beyond-range", joint.name, text)
                             : Finding::note("reference-beyond-range", joint.name, text));
    }
  }
  return warnings;
}

Warnings modelNotes(const Experiment& experiment) {
  Warnings notes = makePlant(experiment, experiment.maxTimeStep).warnings();
  std::erase_if(notes, [](const Finding& finding) { return finding.severity != Severity::Note; });
  return notes;
}

TaskProblem taskProblemOf(const ExperimentBundle& bundle, const Experiment& experiment) {
  TaskProblem problem{
      {experiment.mechanism, *experiment.fittings.tool, namesOf(experiment.joints), startingPose(experiment)},
      bundle.spec.program,
      bundle.spec.simulation.referenceRate};
  if (std::optional<IsoTest>& test = problem.program.isoTest) {
    constexpr double gravity = 9.81;  // m/s²
    if (!test->force && problem.arm.tool.payload > 0 && test->has(TestKind::Compliance)) {
      test->force = gravity * problem.arm.tool.payload;
    }
    if (!test->driftDuration && !test->cycles && hasHeat(experiment)) {
      test->driftDuration = standardDriftDuration;
    }
  }
  problem.arm.tool = {problem.arm.tool.frame,
                      problem.arm.tool.offset};  // Nothing else depends on the payload.
  return problem;
}

double resolveProgram(const ExperimentBundle& bundle, Experiment& experiment) {
  const ExperimentSpec& spec = bundle.spec;
  if (spec.program) {
    experiment.task = locateErrors(spec.program.task ? "task" : "iso9283", [&] {
      if (!experiment.fittings.tool) {
        throw InputError("needs a tool");
      }
      checkChain(bundle, experiment);
      TaskProblem problem = taskProblemOf(bundle, experiment);
      readPlayedAxes(problem.program, bundle, experiment.warnings);
      return bundle.model->plans ? bundle.model->plans->planOf(problem) : PlanCache().planOf(problem);
    });
    addUnique(experiment.warnings, experiment.task->warnings);
  }
  for (std::size_t i = 0; i < spec.joints.size(); ++i) {
    JointSetup& joint = experiment.joints[i];
    if (const Mimic* mimic = experiment.mechanism->mimicOf(joint.name);
        mimic != nullptr && lists(spec.joints, mimic->leader.name)) {
      experiment.warnings.push_back(
          Finding::warning("mimic-driven", joint.name,
                           fmt::format("{} mimics {}, and both have an actuator, so the two may fight.",
                                       joint.name, mimic->leader.name)));
    }
    checkStart(spec.joints[i], joint, experiment);
    if (spec.joints[i].hasOwnReference()) {
      continue;
    }
    if (const Quantity quantity =
            commandedQuantity(modeOf(makeActuator(joint.actuatorKind, joint.parameters)));
        quantity != Quantity::Position) {
      throw InputError(fmt::format(
          "joint {}: has no reference, and so follows positions; but its control.mode follows a {}",
          joint.name, nameOf(quantity)));
    }
    if (experiment.task && experiment.task->references.contains(joint.name)) {
      followPlan(*experiment.task, spec.joints[i], joint);
    } else {
      joint.reference.series[Quantity::Position].append(0, joint.initialPosition);
    }
  }
  if (experiment.task) {
    return experiment.task->duration;
  }
  return std::any_of(spec.joints.begin(), spec.joints.end(), std::mem_fn(&JointSpec::hasOwnReference))
             ? 0.0
             : standingDuration;
}

}  // namespace twinbench

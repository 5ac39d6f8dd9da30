#include "app/workflow/experiment/edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include <fnmatch.h>
#include "core/actuator/firmware/gains.h"
#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "core/mechanism/mounting_parameters.h"
#include "core/mechanism/plant/joint_dynamics.h"
#include "core/robot/anatomy.h"
#include "storage/experiment/bindings.h"
#include "storage/experiment/parameter_file.h"
#include "storage/resolve/set_bodies.h"

namespace twinbench {
namespace {

ParameterContext contextOf(const ExperimentBundle& bundle, const JointSpec& joint) {
  return {bundle.motionOf(joint), bundle.model->mechanism.get()};
}

/// Where the joint's recorded reference would name a channel for this parameter. Null if it could not.
template <class Joint>
auto* gainChannelOf(Joint& joint, const std::string& path) {
  auto* recorded = std::get_if<RecordingUse>(&joint.reference);
  if (recorded != nullptr && isAmongWords(path, "control.stiffness register.p")) {
    return &recorded->stiffness;
  }
  return recorded != nullptr && isAmongWords(path, "control.damping register.d") ? &recorded->damping
                                                                                 : nullptr;
}

/// A vendor's gain has its value, and its source, from whichever of its forms is stated.
void followStatedForm(const ExperimentBundle& bundle, const JointSpec& joint, ParameterState& state) {
  const ParameterSet& set = bundle.setOf(joint);
  const std::string& path = state.info->path;
  const ParameterValues values = bundle.valuesOf(joint);
  state.gain = registerGainAt(set.kind, values, path);
  if (!state.gain) {
    return;
  }
  const std::string other(otherFormOf(set.kind, values, path));
  ParameterValues rest = joint.overrides;
  rest.erase(path);
  const bool isOtherOverridden = rest.erase(other) > 0;
  state.baseValue = valueOf(*state.info, set.kind, layered(set.kind, set.values, rest));
  state.value = valueOf(*state.info, set.kind, values);
  const ParameterInfo& otherInfo = *findParameter(parametersOf(set.kind), other);
  state.otherForm =
      other + " = " +
      formatQuantity(valueOf(otherInfo, set.kind, values), otherInfo.unit.on(bundle.motionOf(joint)), 4);
  if (isOtherOverridden || set.values.contains(other)) {
    state.source = {Origin::Unstated, "it follows from " + other};
  }
}

/// A body's value may come from any joint's parameter set; the first to give one wins.
ParameterState stateOf(const ExperimentBundle& bundle, const JointSpec& joint, const ParameterInfo& info) {
  const bool isBodyParameter = isMechanismPath(info.path);
  const ParameterSet* set = isBodyParameter ? nullptr : &bundle.setOf(joint);
  for (const JointSpec& each : bundle.spec.joints) {
    const ParameterSet& other = bundle.setOf(each);
    if (set == nullptr && other.values.contains(info.path) && !bodyValuesOf(other, *bundle.model).empty()) {
      set = &other;
    }
  }
  ParameterState state{
      .info = &info, .baseValue = info.defaultValue, .source = {Origin::Unstated, "from the model"}};
  if (info.path.starts_with("table.")) {
    const bool isInUse = info.path != tableHeightPath && bundle.spec.bodyValues.contains(tableHeightPath);
    state.source = {isInUse ? Origin::Assumed : Origin::Unstated, "the default"};
  }
  if (set != nullptr) {
    state.baseValue = set->values.contains(info.path) ? set->values.at(info.path) : info.defaultValue;
    state.source = set->sourceOf(info.path);
  }
  if (const auto* channel = gainChannelOf(joint, info.path); channel != nullptr && *channel) {
    state.source = {Origin::Unstated, "the recording sends its own, until you change this"};
  }
  const ParameterValues& overrides = isBodyParameter ? bundle.spec.bodyValues : joint.overrides;
  state.overridden = overrides.contains(info.path);
  state.value = state.overridden ? overrides.at(info.path) : state.baseValue;
  if (const Binding* binding =
          bindingOf(info.path, isBodyParameter ? bundle.spec.bodyBindings : joint.bindings, overrides)) {
    state.setting = binding->setting;
  }
  if (isGain(info.path)) {
    followStatedForm(bundle, joint, state);
  }
  return state;
}

ParameterValues& overridesOf(ExperimentBundle& bundle, std::size_t joint, const std::string& path) {
  return isMechanismPath(path) ? bundle.spec.bodyValues : bundle.spec.joints.at(joint).overrides;
}

}  // namespace

std::vector<std::size_t> everyJoint(const ExperimentBundle& bundle) {
  std::vector<std::size_t> joints(bundle.spec.joints.size());
  std::iota(joints.begin(), joints.end(), 0);
  return joints;
}

std::vector<std::size_t> takeJoints(const ExperimentBundle& bundle, std::string_view& text) {
  // A joint's name may hold colons too, and so may a body's.
  for (const JointSpec& joint : bundle.spec.joints) {
    if (text.starts_with(joint.name + ':')) {
      text.remove_prefix(joint.name.size() + 1);
      return {bundle.jointIndex(joint.name)};
    }
  }
  if (const auto colon = text.rfind(':'); colon != std::string_view::npos && !isMechanismPath(text)) {
    const std::string pattern(text.substr(0, colon));
    std::vector<std::size_t> joints = everyJoint(bundle);
    std::erase_if(joints, [&](std::size_t joint) {
      return fnmatch(pattern.c_str(), bundle.spec.joints[joint].name.c_str(), 0) != 0;
    });
    text.remove_prefix(colon + 1);
    return joints.empty() ? std::vector{bundle.jointIndex(pattern)} : joints;
  }
  return everyJoint(bundle);
}

std::vector<ParameterState> parameterStates(const ExperimentBundle& bundle, std::size_t joint) {
  const JointSpec& spec = bundle.spec.joints.at(joint);
  std::vector<ParameterState> states;
  for (const auto* list : {&parametersOf(bundle.setOf(spec).kind), &bundle.model->mechanism->parameters()}) {
    for (const ParameterInfo& info : *list) {
      states.push_back(stateOf(bundle, spec, info));
    }
  }
  return states;
}

std::set<std::string> differingParameters(const ExperimentBundle& bundle,
                                          const std::vector<std::size_t>& joints) {
  ParameterValues first;
  std::set<std::string> paths;
  for (const std::size_t joint : joints) {
    const JointSpec& spec = bundle.spec.joints.at(joint);
    const ParameterValues values = withBothForms(bundle.setOf(spec).kind, bundle.valuesOf(spec));
    for (const ParameterInfo& info : parametersOf(bundle.setOf(spec).kind)) {
      const double value = values.contains(info.path) ? values.at(info.path) : info.defaultValue;
      if (first.try_emplace(info.path, value).first->second != value) {
        paths.insert(info.path);
      }
    }
  }
  return paths;
}

std::vector<std::size_t> jointsLike(const ExperimentBundle& bundle, std::vector<std::size_t> joints,
                                    std::size_t shown, const std::string& path) {
  std::erase_if(joints, [&](std::size_t joint) {
    const JointSpec& spec = bundle.spec.joints.at(joint);
    return joint != shown && (bundle.motionOf(spec) != bundle.motionOf(bundle.spec.joints.at(shown)) ||
                              findParameter(parametersOf(bundle.setOf(spec).kind), path) == nullptr);
  });
  return joints;
}

void setParameter(ExperimentBundle& bundle, std::size_t joint, const std::string& path, double value) {
  setActuatorsOwn(bundle, joint, path, value);
  (isMechanismPath(path) ? bundle.spec.bodyBindings : bundle.spec.joints[joint].bindings).erase(path);
  if (auto* channel = gainChannelOf(bundle.spec.joints[joint], path)) {
    channel->reset();
  }
}

void setActuatorsOwn(ExperimentBundle& bundle, std::size_t joint, const std::string& path, double value) {
  const JointSpec& spec = bundle.spec.joints.at(joint);
  const ParameterContext context = contextOf(bundle, spec);
  const ParameterInfo& info = parameterAt(path, bundle.setOf(spec).kind, context);
  // An armature or a friction that the set leaves out is the model's, so a zero is a change.
  const OwnDynamics own = OwnDynamics::statedIn({{path, value}});
  const bool hasDefault = !info.is(Required) && !own.armature && !own.coulomb && !own.viscous;
  const bool hasBase = hasDefault || bundle.setOf(spec).values.contains(path);
  const bool isBase = hasBase && value == stateOf(bundle, spec, info).baseValue;
  const double checked = isBase ? value : info.range.check(value, info.unit.on(context.motion));
  resetParameter(bundle, joint, path);
  if (!isBase) {
    overridesOf(bundle, joint, path)[path] = checked;
  }
  if (!isBase && path == tableHeightPath) {
    giveTool(bundle);
  }
}

void giveTool(ExperimentBundle& bundle) {
  if (std::optional<Tool>& tool = bundle.spec.fittings.tool; !tool) {
    tool = Tool{guessToolFrame(*bundle.model->mechanism)};
  }
}

void resetParameter(ExperimentBundle& bundle, std::size_t joint, const std::string& path) {
  JointSpec& spec = bundle.spec.joints.at(joint);
  if (isGain(path)) {
    spec.overrides.erase(std::string(otherFormOf(bundle.setOf(spec).kind, bundle.valuesOf(spec), path)));
  }
  overridesOf(bundle, joint, path).erase(path);
}

void applyAssignment(ExperimentBundle& bundle, const std::string& assignment) {
  const std::size_t equals = assignment.rfind('=');
  if (equals == std::string::npos) {
    throw InputError("must be [JOINT:]PATH=VALUE, such as control.position_kp=12");
  }

  std::string_view value = trim(std::string_view(assignment).substr(equals + 1));
  if (value.size() >= 2 && value.front() == '"' && value.back() == '"') {
    value = value.substr(1, value.size() - 2);
  }
  for (const ParameterTarget& target :
       findTargets(bundle, trim(std::string_view(assignment).substr(0, equals)))) {
    setParameter(bundle, target.joint, target.info->path, target.info->parse(value, target.motion));
  }
}

std::vector<ParameterTarget> findTargets(const ExperimentBundle& bundle, std::string_view path) {
  std::vector<std::size_t> joints = takeJoints(bundle, path);
  const auto lacks = [&](std::size_t joint) {
    return findParameter(parametersOf(bundle.setOf(bundle.spec.joints[joint]).kind), path) == nullptr;
  };
  if (!std::all_of(joints.begin(), joints.end(), lacks)) {
    std::erase_if(joints, lacks);
  }
  std::vector<ParameterTarget> targets;
  for (const std::size_t joint : joints) {
    const JointSpec& spec = bundle.spec.joints[joint];
    const ParameterContext context = contextOf(bundle, spec);
    targets.push_back({joint, &parameterAt(path, bundle.setOf(spec).kind, context), context.motion});
  }
  return targets;
}

Warnings setActuators(ExperimentBundle& bundle, const std::vector<std::size_t>& joints,
                      const std::string& name, const Blob& parameterFile) {
  Warnings notes;
  for (const std::size_t joint : joints) {
    addUnique(notes, setActuator(bundle, joint, name, parameterFile));
  }
  return notes;
}

void applyGains(ExperimentBundle& bundle, const GainSuggestion& suggestion) {
  for (const JointGains& joint : suggestion.joints) {
    for (const auto& [path, value] : joint.values) {
      setParameter(bundle, bundle.jointIndex(joint.joint), path, value);
    }
  }
}

ParameterValues inBothForms(const ExperimentBundle& bundle, const JointGains& joint) {
  const JointSpec& spec = bundle.spec.joints[bundle.jointIndex(joint.joint)];
  const std::string& kind = bundle.setOf(spec).kind;
  ParameterValues both = withBothForms(kind, layered(kind, bundle.valuesOf(spec), joint.values));
  const ParameterValues all = both;
  std::erase_if(both, [&](const auto& entry) {
    return !joint.values.contains(entry.first) && !joint.values.contains(otherFormOf(kind, all, entry.first));
  });
  return both;
}

GainsText describeGains(const ExperimentBundle& bundle, const JointGains& joint) {
  const JointSpec& spec = bundle.spec.joints[bundle.jointIndex(joint.joint)];
  const Motion motion = bundle.motionOf(spec);
  const ParameterValues values = inBothForms(bundle, joint);
  std::vector<std::string> gains;
  for (const ParameterInfo& info : parametersOf(bundle.setOf(spec).kind)) {
    if (values.contains(info.path)) {
      gains.push_back((info.path.starts_with("register.") ? info.path : std::string(info.name)) + ' ' +
                      info.format(values.at(info.path), motion));
    }
  }
  return {
      formatQuantity(joint.inertia, (motion == Motion::Rotary ? unit::inertia : unit::mass).on(motion), 3),
      join(gains)};
}

std::vector<LiveEdit> takeLiveEdits(ExperimentBundle& running, const ExperimentBundle& wanted) {
  std::vector<LiveEdit> edits;
  for (std::size_t joint = 0; joint < std::min(running.spec.joints.size(), wanted.spec.joints.size());
       ++joint) {
    const JointSpec& runningJoint = running.spec.joints[joint];
    const JointSpec& wantedJoint = wanted.spec.joints[joint];
    if (runningJoint.name != wantedJoint.name || running.setOf(runningJoint) != wanted.setOf(wantedJoint)) {
      continue;
    }
    for (const ParameterInfo& info : parametersOf(running.setOf(runningJoint).kind)) {
      const double value = stateOf(wanted, wantedJoint, info).value;
      if (!info.is(FixedInRun) && value != stateOf(running, runningJoint, info).value) {
        setParameter(running, joint, info.path, value);
        edits.push_back({.joint = runningJoint.name, .path = info.path, .value = value});
      }
    }
  }
  return edits;
}

}  // namespace twinbench

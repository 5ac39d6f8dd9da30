#include "app/workflow/studies.h"

#include <fmt/core.h>

#include "app/workflow/edits.h"
#include "core/actuator/capability.h"
#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "storage/experiment/resolve.h"

namespace twinbench {
namespace {

/// The size of a value that is off, from the actuator's own size where that is known.
double likelySizeOf(const ParameterInfo& info, const ActuatorParameters& actuator) {
  const double torque = 0.1 * stallTorqueOf(actuator);
  if (info.path.starts_with("friction.") && std::isfinite(torque)) {
    const std::string_view unit = info.unit.on(Motion::Rotary);
    if (unit == unit::torque.on(Motion::Rotary)) {
      return torque;
    }
    if (unit == unit::damping.on(Motion::Rotary) && std::isfinite(topSpeedOf(actuator))) {
      return torque / topSpeedOf(actuator);
    }
  }
  return 4 * info.typical;
}

/// Whether the two score some of the same samples. Their times are counted from the recording's start.
bool overlap(const ExperimentBundle& fit, const ExperimentBundle& validate) {
  const auto spanOf = [](const ExperimentBundle& bundle, const RecordingUse& use) {
    const TimeWindow window = use.window.value_or(TimeWindow());
    return std::pair(
        window.from - use.clock.shift,
        std::min(window.to, bundle.spec.simulation.duration.value_or(unlimited)) - use.clock.shift);
  };
  for (const JointSpec& a : fit.spec.joints) {
    for (const JointSpec& b : validate.spec.joints) {
      if (a.measured && b.measured && a.measured->clock.run == b.measured->clock.run &&
          fit.recordings.at(a.measured->file)->file.hash() ==
              validate.recordings.at(b.measured->file)->file.hash()) {
        const auto [aFrom, aTo] = spanOf(fit, *a.measured);
        const auto [bFrom, bTo] = spanOf(validate, *b.measured);
        if (std::max(aFrom, bFrom) < std::min(aTo, bTo)) {
          return true;
        }
      }
    }
  }
  return false;
}

Warnings doubtsAbout(const StudyBundle& study) {
  Warnings warnings;
  if (study.validate.empty()) {
    warnings.emplace_back(
        "There is no validation data, so nothing shows how well the twin predicts a run that it has not "
        "seen.");
  }
  for (const ExperimentBundle& validate : study.validate) {
    for (const ExperimentBundle& fit : study.fit) {
      if (overlap(fit, validate)) {
        warnings.push_back(fmt::format(
            "The validation data of {} overlaps the fitting data of {}, so its error is too kind.",
            validate.spec.name, fit.spec.name));
      }
    }
  }
  return warnings;
}

/// Its values alone, which need no signal to be read.
Experiment outlineOf(const ExperimentBundle& bundle) {
  Experiment outline{.mechanism = bundle.model->mechanism};
  for (const JointSpec& joint : bundle.spec.joints) {
    outline.joints.push_back({joint.name, bundle.setOf(joint).kind, bundle.valuesOf(joint)});
  }
  for (const ParameterState& state : parameterStates(bundle, 0)) {
    if (isBodyPath(state.info->path)) {
      outline.bodyValues[state.info->path] = state.value;
    }
  }
  return outline;
}

}  // namespace

ExperimentBundle withinWindow(ExperimentBundle bundle, const TimeWindow& window) {
  if (!(window.from < window.to)) {
    throw InputError(bundle.spec.name + ": a window must end after it starts");
  }
  const double end = std::min(window.to, resolve(bundle).end);
  for (JointSpec& joint : bundle.spec.joints) {
    if (joint.measured) {
      const TimeWindow own = joint.measured->window.value_or(TimeWindow{"", 0});
      joint.measured->window = {"", std::max(own.from, window.from), std::min(own.to, end)};
    }
  }
  bundle.spec.simulation.duration = end;
  bundle.spec.name += fmt::format(", {:g} to {:.4g} s", std::max(window.from, 0.0), end);
  locateErrors(bundle.spec.name, [&] { return resolve(bundle); });
  return bundle;
}

StudyParameter studyParameterOf(const ExperimentBundle& bundle, const std::string& name) {
  const ParameterTarget target = findTargets(bundle, name).front();
  const ParameterInfo& info = *target.info;
  if (!info.choices.empty() || info.range.wholeOnly || info.path == "drive.rate" ||
      info.path == "firmware.outer_rate") {
    throw InputError(info.path + " takes only certain values, and so cannot be fitted or varied");
  }
  const JointSpec& joint = bundle.spec.joints[target.joint];
  const std::vector<ParameterState> states = parameterStates(bundle, target.joint);
  const double value = std::find_if(states.begin(), states.end(), [&](const ParameterState& state) {
                         return state.info->path == info.path;
                       })->value;
  const double likely = likelySizeOf(info, makeActuator(bundle.setOf(joint).kind, bundle.valuesOf(joint)));
  double low = value / 4;
  double high = value * 4;
  if (std::isinf(value)) {
    low = std::isinf(info.range.low) ? -likely : likely / 40;
    high = std::isinf(info.range.low) ? likely : likely * 4;
  } else if (info.range.low < 0) {
    const double reach = value == 0 ? likely / 4 : std::abs(value);
    low = value - reach;
    high = value + reach;
  } else if (value == 0 || info.path.starts_with("friction.")) {
    low = info.range.excludesLow ? low : 0.0;
    high = std::max(high, likely);
  }
  return {name != info.path && !isBodyPath(info.path) ? joint.name : "", info.path,
          std::max(low, info.range.low), std::min(high, info.range.high),
          std::string(info.unit.on(target.motion))};
}

Identification runIdentification(const StudyBundle& study,
                                 const std::function<bool(const FitProgress&)>& proceed) {
  static_cast<void>(allowedRanges(study));
  for (const auto* list : {&study.fit, &study.validate}) {
    for (const ExperimentBundle& bundle : *list) {
      const std::vector<JointSpec>& joints = bundle.spec.joints;
      if (std::none_of(joints.begin(), joints.end(), [](const JointSpec& joint) { return joint.measured; })) {
        throw InputError(bundle.spec.name +
                         ": has no measured recording, so it can be neither fitted nor validated");
      }
    }
  }
  Identification result =
      identify({resolveAll(study.fit), resolveAll(study.validate), study.parameters, study.options}, proceed);
  addUnique(result.warnings, doubtsAbout(study));
  for (const std::string& path : followersOf(study, result)) {
    result.warnings.push_back(path +
                              " was moved too, since no solid could have the fitted inertia otherwise.");
  }
  return result;
}

ExperimentBundle withValues(ExperimentBundle bundle, const std::vector<StudyParameter>& parameters,
                            const std::vector<double>& values) {
  for (const Override& change : variantOf(outlineOf(bundle), parameters, values)) {
    setParameter(bundle, change.joint.empty() ? 0 : bundle.jointIndex(change.joint), change.path,
                 change.value);
  }
  return bundle;
}

std::vector<std::string> followersOf(const StudyBundle& study, const Identification& result) {
  std::vector<std::string> paths;
  for (const Override& change : variantOf(outlineOf(study.fit.at(0)), study.parameters, result.values())) {
    if (std::none_of(study.parameters.begin(), study.parameters.end(),
                     [&](const StudyParameter& each) { return each.path == change.path; })) {
      paths.push_back(change.path);
    }
  }
  return paths;
}

std::vector<Experiment> resolveAll(const std::vector<ExperimentBundle>& bundles) {
  std::vector<Experiment> experiments;
  for (const ExperimentBundle& bundle : bundles) {
    Experiment experiment = locateErrors(bundle.spec.name, [&] { return resolve(bundle); });
    experiment.name = unusedName(experiment.name, namesOf(experiments));
    experiments.push_back(std::move(experiment));
  }
  return experiments;
}

std::vector<Range> allowedRanges(const StudyBundle& study) {
  std::vector<Range> ranges;
  for (const StudyParameter& parameter :
       study.fit.empty() ? std::vector<StudyParameter>() : study.parameters) {
    locateErrors(parameter.name(), [&] {
      const Range& range =
          ranges.emplace_back(findTargets(study.fit.front(), parameter.name()).front().info->range);
      return range.check(parameter.low, parameter.unit) + range.check(parameter.high, parameter.unit);
    });
  }
  return ranges;
}

}  // namespace twinbench

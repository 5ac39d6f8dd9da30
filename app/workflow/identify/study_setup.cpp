#include "app/workflow/identify/study_setup.h"

#include <fmt/core.h>

#include <utility>

#include "app/workflow/experiment/edits.h"
#include "core/actuator/capability.h"
#include "core/base/text.h"
#include "core/mechanism/body_parameters.h"
#include "core/study/identify/uncertain_starts.h"
#include "storage/resolve/resolve.h"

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

Warnings doubtsAbout(const StudySetup& study) {
  Warnings warnings;
  if (study.validate.empty()) {
    warnings.push_back(Finding::warning("no-validation", "",
                                        "There is no validation data, so nothing shows how well the twin "
                                        "predicts a run that it has not seen."));
  }
  for (const ExperimentBundle& validate : study.validate) {
    for (const ExperimentBundle& fit : study.fit) {
      if (overlap(fit, validate)) {
        warnings.push_back(Finding::warning(
            "validation-overlaps", validate.spec.name,
            fmt::format(
                "The validation data of {} overlaps the fitting data of {}, so its error is optimistic.",
                validate.spec.name, fit.spec.name)));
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

/// The initial states that the experiment leaves to its logs.
std::vector<VariedParameter> uncertainStartsOf(const ExperimentBundle& bundle, const Experiment& experiment) {
  std::vector<VariedParameter> starts;
  for (std::size_t i = 0; i < bundle.spec.joints.size(); ++i) {
    const JointSpec& joint = bundle.spec.joints[i];
    for (const auto& [quantity, stated] : {std::pair{Quantity::Position, joint.initialPosition},
                                           {Quantity::Velocity, joint.initialVelocity}}) {
      const std::optional<VariedParameter> start = uncertainStart(experiment, experiment.joints[i], quantity);
      if (start && (!stated || bundle.spec.simulation.startAtWindow)) {
        starts.push_back(*start);
      }
    }
  }
  return starts;
}

/// What is found in reading it, such as a log in the wrong unit or an unstable loop.
Warnings findingsWith(const ExperimentBundle& bundle, const StudySetup& study, const Identification& result) {
  try {
    Experiment experiment = resolve(withValues(bundle, study.parameters, result.values()));
    // The sets that these are about are the ones that the fit replaces.
    std::erase_if(experiment.warnings, [](const Finding& each) { return each.code == "bodies-in-set"; });
    return experiment.with({});
  } catch (const InputError& error) {
    return {Finding::error("fit-diverges", "", fmt::format("The fitted twin fails: {}", error.what()))};
  }
}

}  // namespace

ExperimentBundle StudySetup::cut(const Excerpt& excerpt) {
  if (!excerpt.window) {
    return excerpt.whole;
  }
  ExperimentBundle bundle = withinWindow(excerpt.whole, *excerpt.window);
  excerpts.insert_or_assign(bundle.snapshot().hash(), excerpt);
  return bundle;
}

Excerpt StudySetup::excerptOf(const ExperimentBundle& bundle) const {
  const auto found = excerpts.empty() ? excerpts.end() : excerpts.find(bundle.snapshot().hash());
  return found != excerpts.end() ? found->second : Excerpt{bundle};
}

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

VariedParameter variedParameterOf(const ExperimentBundle& bundle, const std::string& name) {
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

FitProblem resolveFitProblem(const StudySetup& study) {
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
  FitProblem resolved{resolveAll(study.fit), resolveAll(study.validate), study.parameters, study.options};
  for (std::size_t i = 0; i < study.fit.size(); ++i) {
    const std::vector<VariedParameter> starts = uncertainStartsOf(study.fit[i], resolved.fit[i]);
    resolved.starts.insert(resolved.starts.end(), starts.begin(), starts.end());
  }
  return resolved;
}

Identification runIdentification(const StudySetup& study,
                                 const std::function<bool(const FitProgress&)>& proceed) {
  // What was found with the starting values need not hold with the fitted ones.
  Identification result = identify(
      withEachExperiment(resolveFitProblem(study), [](Experiment& each) { each.warnings.clear(); }), proceed);
  std::vector<std::pair<std::string, Warnings>> findings;
  for (const auto* list : {&study.fit, &study.validate}) {
    for (const ExperimentBundle& bundle : *list) {
      findings.emplace_back(result.trials.at(findings.size()).experiment,
                            findingsWith(bundle, study, result));
    }
  }
  // A fault in an experiment is the cause of what the fit finds, so it comes first.
  const Warnings ofTheFit = std::exchange(result.warnings, pooled(findings));
  addUnique(result.warnings, ofTheFit);
  addUnique(result.warnings, doubtsAbout(study));
  for (const std::string& path : keysOf(fittedBodyValues(study, result))) {
    if (std::none_of(study.parameters.begin(), study.parameters.end(),
                     [&](const VariedParameter& each) { return each.path == path; })) {
      result.warnings.push_back(
          Finding::note("inertia-follows", path,
                        path + " was moved too, since no solid could have the fitted inertia otherwise."));
    }
  }
  result.warnings = ranked(std::move(result.warnings));
  return result;
}

ExperimentBundle withValues(ExperimentBundle bundle, const std::vector<VariedParameter>& parameters,
                            const std::vector<double>& values) {
  for (const Override& change : variantOf(outlineOf(bundle), parameters, values)) {
    setParameter(bundle, change.joint.empty() ? 0 : bundle.jointIndex(change.joint), change.path,
                 change.value);
  }
  return bundle;
}

ParameterValues fittedBodyValues(const StudySetup& study, const Identification& result) {
  ParameterValues values;
  for (const Override& change : variantOf(outlineOf(study.fit.at(0)), study.parameters, result.values())) {
    if (isBodyPath(change.path)) {
      values[change.path] = change.value;
    }
  }
  return values;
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

std::vector<Range> allowedRanges(const StudySetup& study) {
  std::vector<Range> ranges;
  for (const VariedParameter& parameter :
       study.fit.empty() ? std::vector<VariedParameter>() : study.parameters) {
    locateErrors(parameter.name(), [&] {
      const Range& range =
          ranges.emplace_back(findTargets(study.fit.front(), parameter.name()).front().info->range);
      return range.check(parameter.low, parameter.unit) + range.check(parameter.high, parameter.unit);
    });
  }
  return ranges;
}

}  // namespace twinbench

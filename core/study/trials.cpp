#include "core/study/trials.h"

#include <fmt/core.h>

#include "core/actuator/actuator.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/simulation/runner.h"

namespace twinbench {
namespace {

constexpr std::size_t mostResiduals = 3000;
constexpr double mostSamples = 2e6;
constexpr double leastRate = 1000;  // Hz

Pooled pool(const std::vector<Trial>& trials, bool validates) {
  PerQuantity<std::pair<double, double>> sums;
  for (const Trial& trial : trials) {
    if (trial.validates == validates && trial.scores.empty()) {
      return {};
    }
    for (const Quantity quantity : quantities) {
      for (const Score& score : trial.scores) {
        if (trial.validates == validates && isChannelOf(quantity, score.channel)) {
          sums[quantity].first += std::pow(score.error.rmse, 2) * static_cast<double>(score.error.samples);
          sums[quantity].second += static_cast<double>(score.error.samples);
        }
      }
    }
  }
  Pooled pooled;
  for (const Quantity quantity : quantities) {
    const auto [squares, count] = sums[quantity];
    pooled[quantity] = count > 0 ? std::optional(std::sqrt(squares / count)) : std::nullopt;
  }
  return pooled;
}

/// What `work(experiment, validates)` gives for each, with the values in it and no windows. Those of the fit
/// come first.
template <class Result, class Work>
std::vector<Result> forEachFitted(const Study& study, const std::vector<double>& values, const Work& work) {
  std::vector<Result> results(study.fit.size() + study.validate.size());
  forEachInParallel(results.size(), study.options.threads, [&](std::size_t index) {
    const bool validates = index >= study.fit.size();
    const Experiment& original = validates ? study.validate[index - study.fit.size()] : study.fit[index];
    Experiment experiment = withVariant(original, variantOf(original, study.parameters, values));
    experiment.windows.clear();
    results[index] = work(experiment, validates);
  });
  return results;
}

Coverage coverageOf(const JointSetup& joint, const Trace& trace) {
  Coverage coverage{joint.name};
  for (const auto& [channel, largest] :
       {std::pair{"velocity", &coverage.speed}, {"torque", &coverage.torque}}) {
    for (const double value : trace.find(channelName(joint.name, channel))->values) {
      *largest = std::max(*largest, std::abs(value));
    }
  }
  constexpr std::string_view gains =
      "position_kp velocity_kp velocity_ki stiffness damping duty_kp duty_ki duty_kd";
  const std::vector<ParameterInfo>& known = parametersOf(joint.actuatorKind);
  const std::string mode = known.front().format(
      static_cast<double>(modeOf(makeActuator(joint.actuatorKind, joint.parameters))), Motion::Rotary);
  for (const ParameterInfo& info : known) {
    if (info.path.starts_with("control.") && isAmongWords(info.name, gains) && info.isUsedInMode(mode)) {
      const double value =
          joint.parameters.contains(info.path) ? joint.parameters.at(info.path) : info.defaultValue;
      coverage.gains[info.path] = {value, value};
    }
  }
  return coverage;
}

void merge(const Coverage& more, std::vector<Coverage>& all) {
  auto own =
      std::find_if(all.begin(), all.end(), [&](const Coverage& each) { return each.joint == more.joint; });
  own = own != all.end() ? own : all.insert(own, more);
  own->speed = std::max(own->speed, more.speed);
  own->torque = std::max(own->torque, more.torque);
  for (const auto& [path, span] : more.gains) {
    auto& [least, most] = own->gains.try_emplace(path, span).first->second;
    least = std::min(least, span.first);
    most = std::max(most, span.second);
  }
}

Residuals residualsOf(const JointSetup& joint, Quantity quantity, const Trace& trace, Residuals heading) {
  const auto channelOf = [&](Quantity which) {
    return trace.find(channelName(joint.name, joint.measured.predictedBy(which)));
  };
  const Series errors =
      residual(trace.time(), channelOf(quantity)->values, joint.measured.series[quantity]).withoutMissing();
  heading.channel = channelOf(quantity)->name;
  heading.unit = channelOf(quantity)->unit;
  for (std::size_t i = 0; i < errors.size(); i += errors.size() / mostResiduals + 1) {
    heading.time.push_back(errors.time[i]);
    heading.speed.push_back(interpolate(trace.time(), channelOf(Quantity::Velocity)->values, errors.time[i]));
    heading.torque.push_back(interpolate(trace.time(), channelOf(Quantity::Torque)->values, errors.time[i]));
    heading.error.push_back(errors.value[i]);
  }
  return heading;
}

/// The parts of a result that come from one experiment.
Identification tryOn(Experiment& experiment, bool validates) {
  experiment.channels = {"position", "velocity", "torque", std::string(loadCellChannel)};
  experiment.recordRate = std::min(
      std::max(experiment.recordRate, leastRate),
      mostSamples / static_cast<double>(experiment.joints.size()) / (experiment.end - experiment.start));
  Identification result;
  Trace trace;
  RunOutcome outcome;
  try {
    outcome = runExperiment(experiment, {.trace = &trace});
  } catch (const InputError& error) {
    outcome.failure = error.what();
  }
  result.trials.push_back({experiment.name, validates, outcome.scores});
  if (!outcome.failure.empty()) {
    result.warnings.push_back(
        fmt::format("The fitted twin fails on {}: {}", experiment.name, outcome.failure));
    return result;
  }
  for (const Score& score : outcome.scores) {
    if (score.error.rmse > 1.5 * score.referenceRmse && score.referenceRmse > 0) {
      result.warnings.push_back(
          fmt::format("On {}, the fitted twin predicts {} worse than doing nothing does. Check that "
                      "recording's sign, unit and clock.",
                      experiment.name, score.channel));
    }
  }
  for (const JointSetup& joint : experiment.joints) {
    result.coverage.push_back(coverageOf(joint, trace));
    for (const Quantity quantity : quantities) {
      if (!joint.measured.series[quantity].empty()) {
        result.residuals.push_back(
            residualsOf(joint, quantity, trace, {.experiment = experiment.name, .validates = validates}));
      }
    }
  }
  return result;
}

}  // namespace

Structure scoreStructure(const std::string& name, const Study& study, const std::vector<double>& values) {
  const auto trials = forEachFitted<Trial>(study, values, [](const Experiment& experiment, bool validates) {
    return Trial{experiment.name, validates,
                 runBatch(experiment, {Variant()}, {.threads = 1}).front().scores};
  });
  return {name, study.parameters.size(), pool(trials, false), pool(trials, true)};
}

void addTrials(const Study& study, Identification& result) {
  for (const Identification& part : forEachFitted<Identification>(study, result.values(), tryOn)) {
    result.trials.push_back(part.trials.front());
    result.residuals.insert(result.residuals.end(), part.residuals.begin(), part.residuals.end());
    addUnique(result.warnings, part.warnings);
    for (const Coverage& coverage : part.coverage) {
      merge(coverage, result.coverage);
    }
  }
  result.fit = pool(result.trials, false);
  result.validate = pool(result.trials, true);
}

}  // namespace twinbench

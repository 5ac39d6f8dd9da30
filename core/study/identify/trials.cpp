#include "core/study/identify/trials.h"

#include <fmt/core.h>

#include "core/actuator/actuator.h"
#include "core/actuator/gain_forms.h"
#include "core/analysis/log_start.h"
#include "core/base/parallel.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/simulation/run_figures.h"
#include "core/simulation/runner.h"

namespace twinbench {
namespace {

constexpr std::size_t maxResiduals = 3000;          // Kept for each channel of an experiment.
constexpr std::size_t maxAllResiduals = 2'000'000;  // Over all of them.
constexpr double maxTrialSamples = 2e6;             // Over all joints, to bound memory.
constexpr double minRate = 1000;                    // Hz

/// What `work(experiment, validates)` gives for each, with the values in it and no windows. Those of the fit
/// come first.
template <class Result, class Work>
std::vector<Result> forEachFitted(const FitProblem& problem, const std::vector<double>& values,
                                  const Work& work) {
  std::vector<Result> results(problem.fit.size() + problem.validate.size());
  forEachInParallel(results.size(), problem.options.threads, [&](std::size_t index) {
    const bool validates = index >= problem.fit.size();
    const Experiment& original =
        validates ? problem.validate[index - problem.fit.size()] : problem.fit[index];
    Experiment experiment =
        withVariant(withSignals(original), variantOf(original, problem.parameters, values));
    experiment.windows.clear();
    results[index] = work(experiment, validates);
  });
  return results;
}

Coverage coverageOf(const JointSetup& joint, const RunSlice& whole) {
  Coverage coverage{joint.name, std::abs(whole.topSpeed), std::abs(whole.peakTorque)};
  constexpr std::string_view gains =
      "position_kp velocity_kp velocity_ki stiffness damping duty_kp duty_ki duty_kd";
  const std::vector<ParameterInfo>& known = parametersOf(joint.actuatorKind);
  const std::string mode =
      findParameter(known, "control.mode")
          ->format(static_cast<double>(modeOf(makeActuator(joint.actuatorKind, joint.parameters))),
                   Motion::Rotary);
  for (const ParameterInfo& info : known) {
    if (info.path.starts_with("control.") && isAmongWords(info.name, gains) && info.isUsedInMode(mode)) {
      const double value = valueOf(info, joint.actuatorKind, joint.parameters);
      coverage.gains[info.path] = {value, value};
    }
  }
  return coverage;
}

void merge(const Coverage& more, std::vector<Coverage>& all) {
  auto own =
      std::find_if(all.begin(), all.end(), [&](const Coverage& each) { return each.joint == more.joint; });
  if (own == all.end()) {
    own = all.insert(own, more);
  }
  own->speed = std::max(own->speed, more.speed);
  own->torque = std::max(own->torque, more.torque);
  for (const auto& [path, span] : more.gains) {
    auto& [lowest, highest] = own->gains.try_emplace(path, span).first->second;
    lowest = std::min(lowest, span.first);
    highest = std::max(highest, span.second);
  }
}

Residuals residualsOf(const JointSetup& joint, ChannelId id, const Trace& trace, std::size_t count,
                      Residuals heading) {
  const auto channelOf = [&](ChannelId which) {
    return trace.find(channelName(joint.name, joint.measured.predictedBy(which)));
  };
  const Series errors =
      residual(trace.time(), channelOf(id)->values, joint.measured.series[id]).withoutMissing();
  heading.channel = channelOf(id)->name;
  heading.unit = channelOf(id)->unit;
  for (std::size_t i = 0; i < errors.size(); i += errors.size() / count + 1) {
    heading.time.push_back(errors.time[i]);
    heading.speed.push_back(interpolate(trace.time(), channelOf(Quantity::Velocity)->values, errors.time[i]));
    heading.torque.push_back(interpolate(trace.time(), channelOf(Quantity::Torque)->values, errors.time[i]));
    heading.error.push_back(errors.value[i]);
  }
  return heading;
}

/// A twin that misses the very data that it was fitted to by more than the command does has no meaning. A
/// joint that hardly moves in one log says nothing, so an error must also be half of the command's `usual`
/// one.
Warnings findingsOf(const Trial& trial, const FitOptions& options, const Pooled& usual) {
  /// The twin's RMSE over that of the command as prediction. A heuristic.
  constexpr double maxErrorOverCommand = 1.5;
  Warnings findings;
  for (const Quantity quantity : quantities) {
    double twin = 0.0;
    double command = 0.0;
    std::vector<std::string> channels;
    for (const Score& score : trial.scores) {
      if (idOf(score.channel) == quantity && score.referenceRmse > 0) {
        twin = std::hypot(twin, score.error.rmse);
        command = std::hypot(command, score.referenceRmse);
        if (score.error.rmse >
            std::max(maxErrorOverCommand * score.referenceRmse, usual[quantity].value_or(0) / 2)) {
          channels.push_back(score.channel);
        }
      }
    }
    const bool spoilsFit =
        !trial.validates && options.weights[quantity] > 0 && twin > maxErrorOverCommand * command;
    for (const std::string& channel : channels) {
      const std::string text = fmt::format(
          "The fitted twin predicts {} worse than the command does. Check the recording's sign, unit and "
          "clock.",
          channel);
      findings.push_back(spoilsFit ? Finding::error("worse-than-command", channel, text)
                                   : Finding::warning("worse-than-command", channel, text));
    }
  }
  return findings;
}

/// The parts of a result that come from one experiment.
Identification runTrial(Experiment& experiment, bool validates, const FitProblem& problem) {
  const std::size_t channels = experiment.joints.size() * (problem.fit.size() + problem.validate.size());
  const std::size_t count = std::min(maxResiduals, maxAllResiduals / channels + 1);
  experiment.channels = {"position", "velocity", "torque", std::string(loadCellChannel)};
  for (const JointSetup& joint : experiment.joints) {
    for (const auto& other : joint.measured.series.others) {
      addUnique(experiment.channels, {std::string(nameOf(other.first))});
    }
  }
  experiment.recordRate = std::min(
      std::max(experiment.recordRate, minRate),
      maxTrialSamples / static_cast<double>(experiment.joints.size()) / (experiment.end - experiment.start));
  Identification result;
  Trace trace;
  RunOutcome outcome;
  try {
    outcome = runExperiment(experiment, {.trace = &trace});
  } catch (const InputError& error) {
    outcome.failure = error.what();
  }
  result.trials.push_back({experiment.name, validates, outcome.scores});
  Warnings findings = beyond(experiment.with({}), outcome.warnings);
  if (!outcome.failure.empty()) {
    findings.push_back(Finding::error("fit-diverges", "", "The fitted twin fails: " + outcome.failure));
  }
  result.warnings = experiment.with(findings);
  if (!outcome.failure.empty()) {
    return result;
  }
  for (const JointSetup& joint : experiment.joints) {
    result.coverage.push_back(
        coverageOf(joint, merged(outcome.figures->joints.at(result.coverage.size()).slices)));
    for (const ChannelId id : joint.measured.recorded()) {
      result.residuals.push_back(
          residualsOf(joint, id, trace, count, {.experiment = experiment.name, .validates = validates}));
    }
  }
  return result;
}

/// Whether the logs show a motion, of which a twin with this error of position explains next to nothing.
bool explainsNothing(const FitProblem& problem, double rmse) {
  double samples = 0.0;
  double squares = 0.0;
  double noise = 0.0;
  for (const Experiment& listed : problem.fit) {
    const Experiment experiment = withSignals(listed);
    for (const JointSetup& joint : experiment.joints) {
      if (const Series position = joint.measured.series[Quantity::Position].withoutMissing();
          position.size() > 1) {
        const auto count = static_cast<double>(position.size());
        samples += count;
        squares += count * std::pow(deviationOf(position.value), 2);
        noise += count * std::pow(noiseOf(position, experiment.start), 2);
      }
    }
  }
  // Both thresholds are heuristics.
  constexpr double minSignalToNoise = 100;  // As a ratio of variances.
  constexpr double maxUnexplained = 0.8;    // The RMSE over the position's standard deviation.
  return squares > minSignalToNoise * noise && rmse > maxUnexplained * std::sqrt(squares / samples);
}

}  // namespace

Pooled pool(const std::vector<Trial>& trials, bool validates) {
  PerChannel<std::pair<double, double>> sums;
  for (const Trial& trial : trials) {
    if (trial.validates != validates) {
      continue;
    }
    if (trial.scores.empty()) {
      return {};
    }
    for (const Score& score : trial.scores) {
      auto& [squares, count] = sums[idOf(score.channel)];
      squares += std::pow(score.error.rmse, 2) * static_cast<double>(score.error.samples);
      count += static_cast<double>(score.error.samples);
    }
  }
  Pooled errors;
  for (const ChannelId id : sums.channels()) {
    const auto [squares, count] = sums[id];
    errors[id] = count > 0 ? std::optional(std::sqrt(squares / count)) : std::nullopt;
  }
  return errors;
}

std::vector<Trial> asCommanded(std::vector<Trial> trials) {
  for (Trial& trial : trials) {
    for (Score& score : trial.scores) {
      score.error.rmse = score.referenceRmse;
    }
  }
  return trials;
}

std::vector<Trial> scoreTrials(const FitProblem& problem, const std::vector<double>& values) {
  return forEachFitted<Trial>(problem, values, [](const Experiment& experiment, bool validates) {
    return Trial{experiment.name, validates,
                 runBatch(experiment, {Variant()}, {.threads = 1}).front().scores};
  });
}

Structure scoreStructure(const std::string& name, const FitProblem& problem,
                         const std::vector<double>& values) {
  const std::vector<Trial> trials = scoreTrials(problem, values);
  return {name, problem.parameters.size(), pool(trials, false), pool(trials, true)};
}

void addTrials(const FitProblem& problem, Identification& result) {
  std::vector<std::pair<std::string, Warnings>> findings;
  const auto tryEach = [&](Experiment& experiment, bool validates) {
    return runTrial(experiment, validates, problem);
  };
  for (Identification& part : forEachFitted<Identification>(problem, result.values(), tryEach)) {
    result.trials.push_back(part.trials.front());
    std::ranges::move(part.residuals, std::back_inserter(result.residuals));
    findings.emplace_back(part.trials.front().experiment, part.warnings);
    for (const Coverage& coverage : part.coverage) {
      merge(coverage, result.coverage);
    }
  }
  const Pooled usual = pool(asCommanded(result.trials), false);
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Experiment& experiment =
        i < problem.fit.size() ? problem.fit[i] : problem.validate[i - problem.fit.size()];
    addUnique(findings[i].second, experiment.with(findingsOf(result.trials[i], problem.options, usual)));
  }
  addUnique(result.warnings, pooled(findings));
  result.fit = pool(result.trials, false);
  result.validate = pool(result.trials, true);
  if (const std::optional<double> rmse = result.fit[Quantity::Position];
      rmse && problem.options.weights[Quantity::Position] > 0 && explainsNothing(problem, *rmse)) {
    Warnings failure{
        Finding::error("no-fit", "",
                       "The fitted twin explains next to none of the recorded motion. Check that the "
                       "log is in radians or metres, and its sign, zero and clock.")};
    acceptErrors(failure, problem.fit.front().accepted);
    addUnique(result.warnings, failure);
  }
}

}  // namespace twinbench

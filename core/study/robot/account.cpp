#include "core/study/robot/account.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/figures.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/study/identify/trials.h"

namespace twinbench {
namespace {

constexpr int accountDigits = 2;

std::vector<std::size_t> membersOf(const Effects& effects, std::size_t effect) {
  std::vector<std::size_t> members;
  for (std::size_t i = 0; i < effects.adjustables.size(); ++i) {
    if (effects.adjustables[i].effect == effect) {
      members.push_back(i);
    }
  }
  return members;
}

/// "hip" for "hip:motor.inertia", "joint.hip.lower" and "body.hip.mass".
std::string ownerOf(const VariedParameter& parameter) {
  const std::string& path = parameter.path;
  return parameter.joint.empty() ? path.substr(path.find('.') + 1, path.rfind('.') - path.find('.') - 1)
                                 : parameter.joint;
}

std::string capitalised(std::string text) {
  text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text;
}

std::string describeStop(const VariedParameter& stop, double value, const Experiment& before) {
  const bool isLower = stop.path.ends_with(".lower");
  const double shortfall = (isLower ? 1 : -1) * (value - valueIn(before, stop).value_or(0));
  return fmt::format("{} stops {} {} its model's {} limit.", ownerOf(stop),
                     formatQuantity(std::abs(shortfall), stop.unit, accountDigits),
                     shortfall > 0 ? "before" : "beyond", isLower ? "lower" : "upper");
}

/// Values that the model or the log states are told by how far they have moved.
std::string describeValues(const Effects& effects, const Candidate& candidate, const Unknown& members) {
  const Adjustable& first = effects.adjustables[members.front()];
  const std::string& path = first.parameter.path;
  const bool isFactor = first.parameter.scales || path.ends_with(".mass");
  const bool isShift = path.find(".com_") != std::string::npos;
  const auto figureOf = [&](std::size_t i) {
    const Adjustable& own = effects.adjustables[i];
    const double value = own.valueAt(candidate.x[i]);
    return isFactor ? value / own.start : value - (isShift ? own.start : 0.0);
  };
  const auto textOf = [&](std::size_t i) {
    const std::string& unit = effects.adjustables[i].parameter.unit;
    return isFactor ? fmt::format("{:+} %", std::lround(100 * (figureOf(i) - 1)))
                    : formatQuantity(figureOf(i), unit, accountDigits);
  };
  const auto [lowest, highest] = std::ranges::minmax(members, {}, figureOf);
  const std::string name = capitalised(effects.effects[first.effect].name);
  if (path.starts_with("base.") && members.size() == 2) {
    return fmt::format("{}: {} of roll and {} of pitch.", name, textOf(members[0]), textOf(members[1]));
  }
  if (textOf(lowest) == textOf(highest)) {
    return fmt::format("{}: {}.", name, textOf(lowest));
  }
  return fmt::format("{}: from {} ({}) to {} ({}).", isShift ? name + " move" : name, textOf(lowest),
                     ownerOf(effects.adjustables[lowest].parameter), textOf(highest),
                     ownerOf(effects.adjustables[highest].parameter));
}

/// A sentence for the hinges, and one for the slides. A factor that rounds to one gets none.
void addValues(const Effects& effects, const Candidate& candidate, const Unknown& members,
               std::vector<std::string>& sentences) {
  std::map<std::string, Unknown> byUnit;
  for (const std::size_t i : members) {
    byUnit[effects.adjustables[i].parameter.unit].push_back(i);
  }
  for (const auto& [unit, own] : byUnit) {
    if (const std::string sentence = describeValues(effects, candidate, own);
        !sentence.ends_with(": +0 %.")) {
      sentences.push_back(sentence);
    }
  }
}

struct OffSpan {
  const Residuals* residuals = nullptr;
  double from = 0.0;
  double to = 0.0;
  double peak = 0.0;
  double area = 0.0;  ///< ∫e²·dt
};

/// Spans in which the error stays above `limit`, but for short dips.
void findSpans(const Residuals& residuals, double limit, std::vector<OffSpan>& spans) {
  constexpr double startTransient = 0.5;  // s; a run starts at rest, and its log may not.
  constexpr double maxDip = 0.5;          // s
  for (std::size_t i = 1; i < residuals.time.size(); ++i) {
    const double time = residuals.time[i];
    const double error = std::abs(residuals.error[i]);
    if (error <= limit || time < startTransient) {
      continue;
    }
    if (spans.empty() || spans.back().residuals != &residuals || time > spans.back().to + maxDip) {
      spans.push_back({&residuals, time});
    }
    spans.back().to = time;
    spans.back().peak = std::max(spans.back().peak, error);
    spans.back().area += error * error * (time - residuals.time[i - 1]);
  }
}

}  // namespace

std::vector<std::string> accountOf(const Effects& effects, const Candidate& candidate,
                                   const Experiment& before) {
  std::vector<std::string> stops;
  std::vector<std::string> others;
  for (std::size_t effect = 0; effect < effects.effects.size(); ++effect) {
    const Unknown members = membersOf(effects, effect);
    if (candidate.levels[effect] == Sharing::Off || members.empty()) {
      continue;
    }
    const Adjustable& first = effects.adjustables[members.front()];
    if (first.parameter.path.ends_with(".lower") || first.parameter.path.ends_with(".upper")) {
      stops.push_back(describeStop(first.parameter, first.valueAt(candidate.x[members.front()]), before));
    } else if (first.parameter.path.ends_with(".stop_stiffness") && !stops.empty()) {
      stops.back().insert(stops.back().size() - 1,
                          ", on a spring of " + formatQuantity(first.valueAt(candidate.x[members.front()]),
                                                               first.parameter.unit, accountDigits + 1));
    } else if (!first.parameter.path.ends_with(".stop_damping")) {
      addValues(effects, candidate, members, others);
    }
  }
  stops.insert(stops.end(), others.begin(), others.end());
  return stops;
}

std::vector<JointError> jointErrorsOf(const Experiment& any, const std::vector<Trial>& before,
                                      const std::vector<Trial>& after) {
  std::vector<JointError> errors;
  for (const JointSetup& joint : any.joints) {
    const auto rmseOf = [&](std::vector<Trial> trials, bool ofCommand) {
      for (Trial& trial : trials) {
        std::erase_if(trial.scores,
                      [&](const Score& score) { return score.channel != joint.name + ".position"; });
        for (Score& score : trial.scores) {
          score.error.rmse = ofCommand ? score.referenceRmse : score.error.rmse;
        }
      }
      return pool(trials, true)[Quantity::Position].value_or(unlimited);
    };
    errors.push_back({joint.name, std::string(unit::position.on(any.mechanism->joint(joint.name).motion)),
                      rmseOf(after, true), rmseOf(before, false), rmseOf(after, false)});
  }
  std::ranges::stable_sort(errors, std::greater(), &JointError::after);
  return errors;
}

std::string describeMotion(const NextMotion& motion) {
  constexpr std::size_t maxNamed = 3;
  std::vector<std::string> gains;
  for (const auto& [name, factor] :
       std::span(motion.narrowing).first(std::min(motion.narrowing.size(), maxNamed))) {
    gains.push_back(fmt::format("{} by {:.0f} %", name, 100 * (1 - factor)));
  }
  return fmt::format("A log of the next motion, of {:g} s, should narrow {}.",
                     motion.joints.front().duration(), join(gains));
}

Warnings worsenedJoints(const std::vector<JointError>& joints) {
  constexpr double minFactor = 1.25;
  Warnings warnings;
  for (const JointError& joint : joints) {
    if (joint.after > minFactor * joint.before) {
      warnings.push_back(Finding::warning("joint-worse", joint.joint,
                                          fmt::format("The fit predicts {} worse than the values before it "
                                                      "did: {} against {}. Record more kinds of motion, "
                                                      "and check the other joints' findings.",
                                                      joint.joint, formatFigure(joint.after, joint.unit),
                                                      formatFigure(joint.before, joint.unit))));
    }
  }
  return warnings;
}

Warnings standIns(const Effects& effects, const Candidate& candidate) {
  constexpr double maxLikelyDeviations = 3;
  Warnings warnings;
  for (std::size_t effect = 0; effect < effects.effects.size(); ++effect) {
    std::vector<std::string> names;
    for (const std::size_t i : membersOf(effects, effect)) {
      const VariedParameter& parameter = effects.adjustables[i].parameter;
      if ((parameter.scales || parameter.path.starts_with("body.")) &&
          std::abs(candidate.x[i]) > maxLikelyDeviations) {
        names.push_back(parameter.name());
      }
    }
    if (!names.empty()) {
      warnings.push_back(
          Finding::warning("stands-in", names.front(),
                           fmt::format("The fit moved {} further than is likely, so the value may stand in "
                                       "for something that the twin "
                                       "lacks, such as a cable, a payload or a base that gives: {}.",
                                       effects.effects[effect].name, join(names))));
    }
  }
  return warnings;
}

Warnings unexplainedSpans(const Identification& result) {
  constexpr double usualFraction = 0.9;  // Of the samples, whose error is below the usual one.
  constexpr double minFactor = 4;        // Over the usual error.
  constexpr double minDuration = 0.3;    // s
  constexpr std::size_t maxNamed = 5;
  std::vector<double> sizes;
  for (const Residuals& residuals : result.residuals) {
    std::ranges::transform(residuals.error, std::back_inserter(sizes), [](double e) { return std::abs(e); });
  }
  const double limit = sizes.empty() ? unlimited : minFactor * quantileOf(std::move(sizes), usualFraction);
  std::vector<OffSpan> spans;
  for (const Residuals& residuals : result.residuals) {
    findSpans(residuals, limit, spans);
  }
  std::erase_if(spans, [&](const OffSpan& span) { return span.to - span.from < minDuration; });
  std::ranges::stable_sort(spans, std::greater(), &OffSpan::area);
  Warnings warnings;
  for (const OffSpan& span : std::span(spans).first(std::min(spans.size(), maxNamed))) {
    const Residuals& own = *span.residuals;
    warnings.push_back(Finding::warning(
        "unexplained-span", own.channel,
        fmt::format("No parameter explains {} from {:.1f} to {:.1f} s of {}, where the twin is up to {} off. "
                    "Look for a "
                    "contact or a fault. The span is scored, and {}.",
                    own.channel, span.from, span.to, own.experiment, formatFigure(span.peak, own.unit),
                    own.validates ? "was not fitted" : "counted little in the fit")));
  }
  if (spans.size() > maxNamed) {
    warnings.push_back(
        Finding::note("unexplained-span", "",
                      fmt::format("Smaller spans that no parameter explains: {}.", spans.size() - maxNamed)));
  }
  return warnings;
}

Warnings oddLogs(const Identification& result) {
  constexpr double minFactor = 3;
  constexpr std::size_t minLogs = 4;
  std::vector<double> errors;
  errors.reserve(result.trials.size());
  for (const Trial& trial : result.trials) {
    errors.push_back(pool({trial}, trial.validates)[Quantity::Position].value_or(0));
  }
  Warnings warnings;
  const double median = quantileOf(errors, 0.5);
  for (std::size_t i = 0; i < errors.size() && errors.size() >= minLogs; ++i) {
    if (errors[i] > minFactor * median) {
      warnings.push_back(Finding::warning("odd-log", result.trials[i].experiment,
                                          fmt::format("{} is unlike the other logs: its error is {:.1f} "
                                                      "times their median. Check its load, its gains "
                                                      "and what the robot touched.",
                                                      result.trials[i].experiment, errors[i] / median)));
    }
  }
  return warnings;
}

}  // namespace twinbench

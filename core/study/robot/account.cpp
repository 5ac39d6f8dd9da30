#include "core/study/robot/account.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/figures.h"
#include "core/base/text.h"
#include "core/mechanism/mounting_parameters.h"
#include "core/study/identify/trials.h"

namespace twinbench {
namespace {

constexpr int accountDigits = 2;

/// To two digits, and with no exponent for the likes of 1500.
std::string roughly(double value, std::string_view unit) {
  constexpr int plainDigits = 6;
  return formatQuantity(roundToDigits(value, accountDigits), unit, plainDigits);
}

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

std::string describeTable(const Experiment& fitted) {
  const auto [height, stiffness, friction] = tableIn(fitted.bodyValues);
  return fmt::format("{} presses on a table at a height of {}, as on a spring of {} with a friction of {}.",
                     fitted.fittings.tool.value_or(Tool()).frame, formatFigure(height, "m"),
                     roughly(stiffness, "N/m"), roughly(friction, ""));
}

std::string describeMoments(const Effects& effects, const Candidate& candidate, Unknown members) {
  std::erase_if(members, [&](std::size_t i) { return !effects.adjustables[i].isLogarithmic; });
  const std::size_t most =
      std::ranges::max(members, {}, [&](std::size_t i) { return std::abs(candidate.x[i]); });
  const Adjustable& moment = effects.adjustables[most];
  return fmt::format("Links' inertia tensors: {} changes most, by {:+.0f} %.", moment.parameter.path,
                     100 * (moment.valueAt(candidate.x[most]) / moment.start - 1));
}

/// Values that the model or the log states are told by how far they have moved.
std::string describeValues(const Effects& effects, const Candidate& candidate, const Unknown& members) {
  const Adjustable& first = effects.adjustables[members.front()];
  const std::string& path = first.parameter.path;
  const bool isFactor = first.parameter.scales || (path.ends_with(".mass") && first.isLogarithmic);
  const bool isShift = path.find(".com_") != std::string::npos || (path.ends_with(".mass") && !isFactor);
  const auto figureOf = [&](std::size_t i) {
    const Adjustable& own = effects.adjustables[i];
    const double value = own.valueAt(candidate.x[i]);
    return isFactor ? value / own.start : value - (isShift ? own.start : 0.0);
  };
  const auto textOf = [&](std::size_t i) {
    const std::string& unit = effects.adjustables[i].parameter.unit;
    return isFactor ? fmt::format("{:+} %", std::lround(100 * (figureOf(i) - 1)))
                    : roughly(figureOf(i), unit);
  };
  const auto [lowest, highest] = std::ranges::minmax(members, {}, figureOf);
  const std::string name = capitalised(effects.effects[first.effect].name);
  if (path.find(".inertia_") != std::string::npos) {
    return describeMoments(effects, candidate, members);
  }
  if (path.starts_with("base.") && members.size() == 2) {
    return fmt::format("{}: {} of roll and {} of pitch.", name, textOf(members[0]), textOf(members[1]));
  }
  if (isShift && members.size() == 1) {
    return fmt::format("{}: {} on {}.", name, textOf(lowest), ownerOf(first.parameter));
  }
  if (textOf(lowest) == textOf(highest)) {
    return fmt::format("{}: {}.", name, textOf(lowest));
  }
  return fmt::format("{}: from {} ({}) to {} ({}).", isShift ? name + ", against the model's" : name,
                     textOf(lowest), ownerOf(effects.adjustables[lowest].parameter), textOf(highest),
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

}  // namespace

std::vector<std::string> accountOf(const Effects& effects, const Candidate& candidate,
                                   const Experiment& before) {
  std::vector<std::string> stops;
  std::vector<std::string> others;
  for (std::size_t effect = 0; effect < effects.effects.size(); ++effect) {
    const Unknown members = membersOf(effects, effect);
    if (candidate.levels[effect] == Sharing::Off || members.empty() || !effects.effects[effect].isTold) {
      continue;
    }
    const Adjustable& first = effects.adjustables[members.front()];
    if (first.parameter.path.ends_with(".lower") || first.parameter.path.ends_with(".upper")) {
      stops.push_back(describeStop(first.parameter, first.valueAt(candidate.x[members.front()]), before));
    } else if (first.parameter.path.ends_with(".stop_stiffness") && !stops.empty()) {
      stops.back().insert(stops.back().size() - 1,
                          ", on a spring of " + formatQuantity(first.valueAt(candidate.x[members.front()]),
                                                               first.parameter.unit, accountDigits + 1));
    } else if (first.parameter.path.starts_with("table.")) {
      addUnique(stops, {describeTable(withVariant(before, effects.variantOf(candidate, before)))});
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
    const auto rmseOf = [&](std::vector<Trial> trials) {
      for (Trial& trial : trials) {
        std::erase_if(trial.scores,
                      [&](const Score& score) { return score.channel != joint.name + ".position"; });
      }
      return pool(trials, true)[Quantity::Position].value_or(unlimited);
    };
    errors.push_back({joint.name, std::string(unit::position.on(any.mechanism->joint(joint.name).motion)),
                      rmseOf(asCommanded(after)), rmseOf(before), rmseOf(after)});
  }
  std::ranges::stable_sort(errors, std::greater(), &JointError::after);
  return errors;
}

std::string describeMotion(const NextMotion& motion) {
  constexpr std::size_t maxNamed = 3;
  constexpr double minNamedGain = 0.05;
  std::vector<std::string> gains;
  for (const auto& [name, factor] : motion.narrowing) {
    if (gains.size() < maxNamed && factor < 1 - minNamedGain) {
      gains.push_back(fmt::format("{} by {:.0f} %", name, 100 * (1 - factor)));
    }
  }
  return fmt::format("A log of the next motion, of {:g} s, {}.", motion.joints.front().duration(),
                     gains.empty() ? "would add little to these logs: it narrows no interval by 5 %"
                                   : "should narrow " + join(gains));
}

std::string describeLearned(const Identification& result) {
  double largest = 0.0;
  for (const Override& value : result.learned) {
    largest = std::isdigit(static_cast<unsigned char>(value.path.back())) != 0
                  ? std::max(largest, std::abs(value.value))
                  : largest;
  }
  const std::string unit = result.residuals.empty() ? "" : result.residuals.front().unit;
  return fmt::format(
      "A learned residual, which is no physics, adds torques of up to {} at its knots. Without it the "
      "validation's RMSE is {}.",
      formatQuantity(largest, unit::torque.on(unit == "m" ? Motion::Linear : Motion::Rotary), accountDigits),
      formatFigure(result.structures.back().validate[Quantity::Position], unit));
}

Warnings worsenedBy(const Identification& result) {
  constexpr double minFactor = 1.25;
  Warnings warnings;
  if (!result.learned.empty() &&
      result.validate[Quantity::Position] > result.structures.back().validate[Quantity::Position]) {
    warnings.push_back(Finding::warning("joint-worse", "learned",
                                        "The learned residual predicts the validation data worse than the "
                                        "physics alone does. Fit again with --physics-only."));
  }
  const RobotAnswer answer = result.robot.value_or(RobotAnswer());
  for (const JointError& joint : answer.joints) {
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

Warnings standIns(const Effects& effects, const Candidate& candidate,
                  const std::vector<Substitution>& substitutions) {
  constexpr double maxLikelyDeviations = 3;
  Warnings warnings;
  for (const auto& [chosen, others] : substitutions) {
    std::vector<std::string> names;
    std::ranges::transform(others, std::back_inserter(names),
                           [&](std::size_t each) { return effects.effects[each].name; });
    warnings.push_back(
        Finding::warning("stands-in", effects.effects[chosen].name,
                         fmt::format("What the fit puts down to {} is explained nearly as well by {}, which "
                                     "would move the other values too. State what you know with --set.",
                                     effects.effects[chosen].name, join(names, " with "))));
  }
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

}  // namespace twinbench

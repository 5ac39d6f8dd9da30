#include "core/study/tune/tuning.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/load/demand.h"
#include "core/mechanism/kinematics.h"
#include "core/simulation/setup.h"
#include "core/study/tune/gain_search.h"
#include "core/study/tune/tuning_report.h"

namespace twinbench {
namespace {

using Depth = GainJudge::Depth;

void checkGoals(const TuningGoals& goals) {
  const auto check = [](const char* key, std::optional<double> value, Range range, const char* unit) {
    if (value) {
      locateErrors(key, [&] { return range.check(*value, unit); });
    }
  };
  check("bandwidth", goals.bandwidth, above(0), "Hz");
  check("overshoot", goals.overshoot, atLeast(0), "");
  check("settling", goals.settling, above(0), "s");
  check("gain_margin", goals.gainMargin, atLeast(1), "");
  check("phase_margin", goals.phaseMargin, atLeast(0).upTo(std::numbers::pi), "rad");
  check("delay_margin", goals.delayMargin, atLeast(0), "s");
  check("current", goals.current, above(0), "A");
  check("voltage", goals.voltage, above(0), "V");
  for (const double payload : goals.payloads) {
    check("payloads", payload, atLeast(0), "kg");
  }
}

TimeWindow windowNamed(const Experiment& experiment, const std::string& name) {
  if (name.empty()) {
    return {};
  }
  for (const TimeWindow& window : experiment.windows) {
    if (window.name != name) {
      continue;
    }
    if (window.to <= experiment.start || window.from >= experiment.end) {
      throw InputError(fmt::format("the window {} lies outside the run", inQuotes(name)));
    }
    return window;
  }
  throw InputError(fmt::format("the experiment has no window {}. {}", inQuotes(name),
                               suggestion(name, namesOf(experiment.windows))));
}

/// In the experiment's order.
std::vector<std::size_t> jointsToTune(const Experiment& experiment, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (presentGainsOf(experiment.joints[experiment.jointIndex(name)]).empty()) {
      throw InputError(inQuotes(name) + " is in torque mode, which has no gains");
    }
  }
  std::vector<std::size_t> joints;
  for (std::size_t i = 0; i < experiment.joints.size(); ++i) {
    const JointSetup& joint = experiment.joints[i];
    if (names.empty() ? !presentGainsOf(joint).empty()
                      : std::count(names.begin(), names.end(), joint.name) > 0) {
      joints.push_back(i);
    }
  }
  if (joints.empty()) {
    throw InputError("every joint is in torque mode, which has no gains");
  }
  return joints;
}

/// Says what is judged otherwise than the user might think, and refuses a goal that cannot be judged.
void warnOfLimits(const Experiment& experiment, const std::vector<GainJudge>& judges,
                  const TuningGoals& goals, Warnings& warnings) {
  if (floats(*experiment.mechanism, experiment.fittings)) {
    warnings.push_back(Finding::warning(
        "load-simplified", "",
        "The base floats, and the margins count no contact. A leg that carries the robot has another load "
        "than they assume."));
  }
  std::map<std::string, std::vector<std::string>> jointsByStep;
  for (const GainJudge& judge : judges) {
    const JointSetup& joint = judge.joint();
    if (const std::optional<double> step = judge.ownStep()) {
      const Motion motion = experiment.mechanism->joint(joint.name).motion;
      jointsByStep[formatQuantity(std::abs(*step), unitOf(commandedAt(joint)).on(motion), 3)].push_back(
          joint.name);
    }
    if (judge.present().margins.empty()) {
      if (goals.bandwidth || goals.delayMargin) {
        throw InputError(joint.name +
                         " is a cylinder, which has no linear model here. Leave out the goals for bandwidth "
                         "and delay margin, or that joint");
      }
      warnings.push_back(Finding::warning(
          "not-judged", joint.name,
          joint.name +
              " is a cylinder, which has no linear model here. Its margins and bandwidth are not judged."));
    }
    if ((goals.current || goals.voltage) && !judge.present().trials.front().peaks.current) {
      throw InputError(joint.name +
                       " has no motor. Leave out the goals for current and voltage, or that joint");
    }
  }
  for (const auto& [step, joints] : jointsByStep) {
    warnings.push_back(Finding::note(
        "own-step", "",
        fmt::format("{}: the reference has no steps{}, so overshoot and settling are those of a step of {} "
                    "from the initial pose.",
                    join(joints), goals.window.empty() ? "" : " in " + inQuotes(goals.window), step)));
  }
}

bool haveSameValues(const Variant& one, const Variant& other) {
  return std::equal(one.begin(), one.end(), other.begin(), other.end(),
                    [](const Override& a, const Override& b) { return a.value == b.value; });
}

/// One joint at a time, since each has its own goals. A joint that meets them is left alone.
Variant tuneInTurn(const std::vector<GainJudge>& judges, std::uint32_t seed, unsigned threads,
                   const StudyProgress& progress) {
  struct Round {
    Depth depth;
    double weight;  ///< The round's fraction of the progress bar.
  };
  // First the margins, so that no joint is simulated beside one that rings. The last rounds mend what a later
  // joint's gains have spoilt.
  constexpr std::array<Round, 4> rounds{
      {{Depth::Linear, 0.05}, {Depth::Search, 0.75}, {Depth::Search, 0.1}, {Depth::Search, 0.05}}};
  Variant gains;
  for (const GainJudge& judge : judges) {
    const Variant own = presentGainsOf(judge.joint());
    gains.insert(gains.end(), own.begin(), own.end());
  }
  std::vector<Variant> searched(judges.size());  // What each joint's last simulated search ended with.
  double done = 0.0;
  for (const Round& round : rounds) {
    const double weight = round.weight / static_cast<double>(judges.size());
    for (std::size_t i = 0; i < judges.size(); ++i) {
      const auto report = [&](double fraction) { progress(done + weight * fraction); };
      if (!haveSameValues(searched[i], gains) && !judges[i].judge(gains, round.depth).isMet()) {
        gains = searchGains(judges[i], gains, {round.depth, seed++, threads, report});
        searched[i] = round.depth == Depth::Search ? gains : Variant();
      }
      report(1);
      done += weight;
    }
  }
  return gains;
}

}  // namespace

StudyResult tuneGains(const Experiment& experiment, const TuningGoals& goals, std::uint32_t seed,
                      unsigned threads, const StudyProgress& progress) {
  checkGoals(goals);
  const StudyProgress report = progress ? progress : [](double /*fraction*/) {};
  const TimeWindow window = windowNamed(experiment, goals.window);
  Warnings warnings;
  const std::vector<PayloadCase> cases = payloadCasesOf(experiment, goals.payloads, warnings);
  std::vector<GainJudge> judges;
  for (const std::size_t joint : jointsToTune(experiment, goals.joints)) {
    report(0);
    judges.emplace_back(cases, joint, goals, window);
  }
  warnOfLimits(experiment, judges, goals, warnings);
  StudyResult result = reportTuning(cases, judges, tuneInTurn(judges, seed, threads, report));
  addUnique(result.warnings, warnings);
  report(1);
  return result;
}

}  // namespace twinbench

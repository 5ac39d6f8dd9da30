#include "core/study/tolerances.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/actuator/signals.h"
#include "core/base/text.h"
#include "core/study/demand.h"
#include "core/study/joint_analysis.h"

namespace twinbench {
namespace {

using Values = std::vector<std::optional<double>>;

TimeWindow windowOf(const Tolerance& tolerance, const Experiment& experiment) {
  const auto found = std::find_if(experiment.windows.begin(), experiment.windows.end(),
                                  [&](const TimeWindow& window) { return window.name == tolerance.window; });
  if (found == experiment.windows.end() && !tolerance.window.empty()) {
    throw InputError(fmt::format("there is no window {}. {}", inQuotes(tolerance.window),
                                 suggestion(tolerance.window, namesOf(experiment.windows))));
  }
  return found == experiment.windows.end() ? TimeWindow() : *found;
}

Values errorsOf(const Tolerance& tolerance, const RunOutcome& outcome) {
  for (const Score& score : outcome.scores) {
    if (score.channel == tolerance.subject && score.window == tolerance.window) {
      const ErrorStatistics& error = score.error;
      const std::map<std::string, double> all{
          {"rmse", error.rmse}, {"mae", error.mae}, {"max", error.max}, {"bias", std::abs(error.bias)}};
      return {all.at(tolerance.metric)};
    }
  }
  return {};
}

Values figuresOf(const Tolerance& tolerance, const Assessment& accuracy) {
  Values values;
  for (const Figure& figure : accuracy.figures) {
    if (figure.symbol == tolerance.metric &&
        (tolerance.subject.empty() || figure.subject == tolerance.subject)) {
      values.emplace_back(std::abs(figure.value));
    }
  }
  return values;
}

Values valuesIn(const JointAnalysis& analysis, const Metric& metric) {
  if (metric.group == MetricGroup::Frequency) {
    return {analysis.response.bandwidth};
  }
  if (metric.group == MetricGroup::Duty) {
    const Duty duty = analysis.duty.value_or(Duty());
    return {metric.name == "peak_margin" ? duty.peakMargin : duty.rmsMargin};
  }
  Values values;
  for (const StepResponse& step : analysis.steps) {
    const std::map<std::string_view, std::optional<double>> all{{"rise", step.rise},
                                                                {"overshoot", step.overshoot},
                                                                {"settling", step.settling},
                                                                {"steady_error", std::abs(step.steadyError)}};
    values.push_back(all.at(metric.name));
  }
  return values;
}

std::string reasonForNone(const Metric& metric, const JointAnalysis& analysis) {
  switch (metric.group) {
    case MetricGroup::Error:
      return "it has no recording there";
    case MetricGroup::Step:
      return analysis.steps.empty() ? "there is no step, since " + analysis.whyNoStep
                                    : "a step does not settle";
    case MetricGroup::Frequency:
      return analysis.response.whyNoBandwidth;
    case MetricGroup::Duty:
      return "it needs the actuator's limit, and recorded velocity and torque";
    default:
      return "the run has no such figure";
  }
}

}  // namespace

const std::vector<Metric>& metrics() {
  using enum MetricGroup;
  static const std::vector<Metric> all{{"rmse", "RMSE", Error, nullptr},
                                       {"mae", "MAE", Error, nullptr},
                                       {"max", "Largest error", Error, nullptr},
                                       {"bias", "Bias", Error, nullptr},
                                       {"rise", "Rise time", Step, "s"},
                                       {"overshoot", "Overshoot", Step, ""},
                                       {"settling", "Settling time", Step, "s"},
                                       {"steady_error", "Steady error", Step, nullptr},
                                       {"bandwidth", "Bandwidth", Frequency, "Hz"},
                                       {"peak_margin", "Peak torque margin", Duty, ""},
                                       {"rms_margin", "RMS torque margin", Duty, ""},
                                       {"AP", "AP", Accuracy, "m"},
                                       {"RP", "RP", Accuracy, "m"},
                                       {"AD", "AD", Accuracy, "m"},
                                       {"RD", "RD", Accuracy, "m"},
                                       {"AT", "AT", Accuracy, "m"},
                                       {"RT", "RT", Accuracy, "m"},
                                       {"A_pp", "A_pp", Accuracy, "m"},
                                       {"AT_p", "AT_p", Accuracy, "m"}};
  return all;
}

const Metric& metricNamed(std::string_view name) {
  const auto found = std::find_if(metrics().begin(), metrics().end(),
                                  [&](const Metric& metric) { return metric.name == name; });
  if (found == metrics().end()) {
    throw InputError(
        fmt::format("there is no metric {}. {}", inQuotes(name), suggestion(name, namesOf(metrics()))));
  }
  return *found;
}

std::vector<std::string> subjectsOf(const Metric& metric, const Experiment& experiment) {
  if (metric.group != MetricGroup::Error) {
    return metric.group == MetricGroup::Accuracy ? std::vector<std::string>{""} : namesOf(experiment.joints);
  }
  std::vector<std::string> channels;
  for (const JointSetup& joint : experiment.joints) {
    for (const Quantity quantity : quantities) {
      channels.push_back(channelName(joint.name, joint.measured.predictedBy(quantity)));
    }
  }
  return channels;
}

std::string unitOf(const Tolerance& tolerance, const Experiment& experiment) {
  const Metric& metric = metricNamed(tolerance.metric);
  static_cast<void>(windowOf(tolerance, experiment));
  if (metric.group == MetricGroup::Accuracy) {
    if (!tolerance.window.empty()) {
      throw InputError("a figure of accuracy has no window");
    }
    return metric.unit;
  }
  const std::vector<std::string> subjects = subjectsOf(metric, experiment);
  const auto index = static_cast<std::size_t>(std::find(subjects.begin(), subjects.end(), tolerance.subject) -
                                              subjects.begin());
  if (index == subjects.size()) {
    throw InputError(fmt::format("{} cannot be of {}. {}", metric.name, inQuotes(tolerance.subject),
                                 suggestion(tolerance.subject, subjects)));
  }
  const bool ofChannel = metric.group == MetricGroup::Error;
  const JointSetup& joint = experiment.joints[ofChannel ? index / quantities.size() : index];
  const Quantity quantity = ofChannel ? quantities.at(index % quantities.size()) : commandedAt(joint);
  return std::string(metric.unit != nullptr
                         ? metric.unit
                         : unitOf(quantity).on(experiment.mechanism->joint(joint.name).motion));
}

std::vector<std::string> channelsToCheck(const Experiment& experiment) {
  std::vector<std::string> channels;
  for (const Tolerance& tolerance : experiment.tolerances) {
    const MetricGroup group = metricNamed(tolerance.metric).group;
    for (const Quantity quantity : quantities) {
      if (group != MetricGroup::Error && group != MetricGroup::Accuracy) {
        addUnique(channels, {channelName(tolerance.subject, nameOf(quantity))});
      }
    }
  }
  return channels;
}

Check checkTolerance(const Tolerance& tolerance, const Experiment& experiment, const RunOutcome& outcome,
                     const Trace& trace) {
  Check check{tolerance, unitOf(tolerance, experiment)};
  if (outcome.status != RunStatus::Completed) {
    check.reason = "the run did not complete";
    return check;
  }
  const Metric& metric = metricNamed(tolerance.metric);
  Values values;
  JointAnalysis analysis;
  if (metric.group == MetricGroup::Error || metric.group == MetricGroup::Accuracy) {
    values = metric.group == MetricGroup::Error ? errorsOf(tolerance, outcome)
                                                : figuresOf(tolerance, outcome.accuracy);
  } else {
    analysis = analyseRun(experiment, experiment.jointIndex(tolerance.subject), trace,
                          windowOf(tolerance, experiment));
    values = valuesIn(analysis, metric);
  }
  if (values.empty() || std::count(values.begin(), values.end(), std::nullopt) > 0) {
    check.reason = reasonForNone(metric, analysis);
    return check;
  }
  const auto room = [&](const std::optional<double>& value) {
    return std::min(tolerance.max.value_or(unlimited) - *value, *value - tolerance.min.value_or(-unlimited));
  };
  check.value = *std::min_element(values.begin(), values.end(),
                                  [&](const auto& a, const auto& b) { return room(a) < room(b); });
  return check;
}

std::vector<Check> checkTolerances(const Experiment& experiment, const RunOutcome& outcome,
                                   const Trace& trace) {
  std::vector<Check> checks;
  checks.reserve(experiment.tolerances.size());
  for (const Tolerance& tolerance : experiment.tolerances) {
    checks.push_back(checkTolerance(tolerance, experiment, outcome, trace));
  }
  return checks;
}

std::string formatFigure(double value, std::string_view siUnit) {
  if (siUnit.empty()) {
    return fmt::format("{:.1f} %", 100 * value + 0.0);
  }
  const bool milli = std::abs(value) < 0.9995 && (siUnit == "rad" || siUnit == "m" || siUnit == "s");
  const bool micro = value != 0 && std::abs(value) < 0.9995e-4 && siUnit == "m";
  const double shown = (micro ? 1e6 : (milli ? 1e3 : 1.0)) * value;
  const int decimals =
      shown == 0 ? 0 : std::clamp(2 - static_cast<int>(std::floor(std::log10(std::abs(shown)))), 0, 4);
  return fmt::format("{:.{}f} {}{}", shown, decimals, micro ? "µ" : (milli ? "m" : ""), displayUnit(siUnit));
}

CheckText describe(const Check& check) {
  const Tolerance& tolerance = check.tolerance;
  std::vector<std::string> bounds;
  for (const auto& [sign, bound] : {std::pair{"≥ ", tolerance.min}, {"≤ ", tolerance.max}}) {
    if (bound) {
      bounds.push_back(sign + formatFigure(*bound, check.unit));
    }
  }
  return {std::string(metricNamed(tolerance.metric).label) +
              (tolerance.subject.empty() ? "" : " of " + tolerance.subject) +
              (tolerance.window.empty() ? "" : ", " + tolerance.window),
          join(bounds), check.value ? formatFigure(*check.value, check.unit) : "none: " + check.reason};
}

std::optional<bool> hasPassed(const RunOutcome& outcome) {
  if (outcome.status != RunStatus::Completed) {
    return false;
  }
  if (outcome.checks.empty()) {
    return std::nullopt;
  }
  return std::all_of(outcome.checks.begin(), outcome.checks.end(), std::mem_fn(&Check::passed));
}

}  // namespace twinbench

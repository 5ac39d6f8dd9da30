#include "core/study/outputs.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "core/analysis/step_response.h"
#include "core/base/text.h"
#include "core/simulation/channels.h"
#include "core/study/demand.h"
#include "core/study/tolerances.h"

namespace twinbench {
namespace {

bool isOfChannel(const Output& output) {
  return output.metric == "peak" || output.metric == "rms";
}

bool isTracking(const Output& output) {
  return output.metric == "tracking";
}

bool isIn(const Output& output, MetricGroup group) {
  return !isOfChannel(output) && !isTracking(output) && metricNamed(output.metric).group == group;
}

bool isLessWorse(const Output& output) {
  return isIn(output, MetricGroup::Frequency) || isIn(output, MetricGroup::Duty);
}

/// Whether the subject is the channel's whole name, or its short one.
bool names(const Output& output, const std::string& channel) {
  return channel == output.subject || channel.ends_with('.' + output.subject);
}

const TimeWindow* findWindow(const Output& output, const Experiment& experiment) {
  static const TimeWindow whole;
  const auto found = std::find_if(experiment.windows.begin(), experiment.windows.end(),
                                  [&](const TimeWindow& each) { return each.name == output.window; });
  return output.window.empty() ? &whole : (found == experiment.windows.end() ? nullptr : &*found);
}

std::vector<const JointSetup*> jointsOf(const Output& output, const Experiment& experiment) {
  std::vector<const JointSetup*> joints;
  for (const JointSetup& joint : experiment.joints) {
    if (output.subject.empty() || output.subject == joint.name) {
      joints.push_back(&joint);
    }
  }
  return joints;
}

/// The joint's commanded quantity, and its reference.
std::pair<std::string, std::string> trackedChannels(const JointSetup& joint) {
  const std::string quantity(nameOf(commandedAt(joint)));
  return {channelName(joint.name, quantity), channelName(joint.name, "reference_" + quantity)};
}

std::vector<std::string> unitsOfErrors(const Output& output, const Experiment& experiment) {
  std::vector<std::string> units;
  for (const JointSetup& joint : experiment.joints) {
    for (const Quantity quantity : quantities) {
      const std::string channel = channelName(joint.name, joint.measured.predictedBy(quantity));
      if (names(output, channel) && !joint.measured.series[quantity].empty()) {
        units.push_back(unitOf(Tolerance{output.metric, channel}, experiment));
      }
    }
  }
  return units;
}

std::vector<std::string> unitsOfJoints(const Output& output, const Experiment& experiment) {
  std::vector<std::string> units;
  for (const JointSetup* joint : jointsOf(output, experiment)) {
    addUnique(units, {unitOf(isTracking(output) ? Tolerance{"rmse", trackedChannels(*joint).first}
                                                : Tolerance{output.metric, joint->name},
                             experiment)});
  }
  return units;
}

/// The unit of each thing in the experiment that it stands for.
std::vector<std::string> unitsIn(const Output& output, const Experiment& experiment) {
  std::vector<std::string> units;
  if (isIn(output, MetricGroup::Accuracy)) {
    return experiment.task
               ? std::vector{unitOf(Tolerance{output.metric, output.subject, output.window}, experiment)}
               : units;
  }
  if (isOfChannel(output)) {
    for (const RunChannel& channel : availableChannels(experiment)) {
      if (names(output, channel.name)) {
        units.push_back(channel.unit);
      }
    }
    return units;
  }
  return isIn(output, MetricGroup::Error) ? unitsOfErrors(output, experiment)
                                          : unitsOfJoints(output, experiment);
}

std::string whyNone(const Output& output, const Experiment& experiment) {
  if (isIn(output, MetricGroup::Error)) {
    return "no experiment has a recording of " + inQuotes(output.subject);
  }
  if (isIn(output, MetricGroup::Accuracy)) {
    return "no experiment has a task or an ISO 9283 test";
  }
  return isOfChannel(output) ? fmt::format("there is no channel {}. {}", inQuotes(output.subject),
                                           suggestion(output.subject, namesOf(availableChannels(experiment))))
                             : fmt::format("there is no joint {}. {}", inQuotes(output.subject),
                                           suggestion(output.subject, namesOf(experiment.joints)));
}

/// Of `values`, less `offsets` if there are any.
double sizeOver(const Trace& trace, const TimeWindow& window, const Channel& values, const Channel* offsets,
                bool peak) {
  double most = -unlimited;
  double squares = 0;
  double count = 0;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    if (window.contains(trace.time()[i])) {
      const double value = values.values[i] - (offsets != nullptr ? offsets->values[i] : 0.0);
      most = std::max(most, values.name.ends_with("temperature") ? value : std::abs(value));
      squares += value * value;
      ++count;
    }
  }
  return peak && count > 0 ? most : std::sqrt(squares / count);
}

/// Nothing unless there are steps, and each has the metric. A tolerance's check gives the same value, but
/// analyses the whole run for it, which takes ten times as long as a run in a lane.
std::optional<double> worstStep(const Output& output, const JointSetup& joint, const Trace& trace,
                                const TimeWindow& window) {
  const Channel* actual = trace.find(trackedChannels(joint).first);
  if (actual == nullptr) {
    return std::nullopt;
  }
  std::optional<double> worst;
  for (const StepResponse& step :
       stepResponses(joint.reference.series[commandedAt(joint)], trace.time(), actual->values, window)) {
    const std::map<std::string_view, std::optional<double>> all{{"rise", step.rise},
                                                                {"overshoot", step.overshoot},
                                                                {"settling", step.settling},
                                                                {"steady_error", std::abs(step.steadyError)}};
    const auto found = all.find(output.metric);
    if (found == all.end() || !found->second) {
      return std::nullopt;
    }
    worst = std::max(worst, found->second);
  }
  return worst;
}

}  // namespace

std::string Output::format(double value) const {
  if (std::isnan(value)) {
    return "none";
  }
  if (unit.empty()) {
    return isOfChannel(*this) ? formatQuantity(value, "", 3)
                              : formatQuantity(100 * value + 0.0, "", 3) + " %";
  }
  return formatFigure(value, unit);
}

Output outputNamed(const std::string& name, const std::vector<Experiment>& experiments) {
  const std::string head = name.substr(0, name.find('@'));
  const std::size_t colon = head.find(':');
  Output output{.name = name,
                .metric = head.substr(0, colon),
                .subject = colon == std::string::npos ? "" : head.substr(colon + 1),
                .window = name.substr(std::min(head.size() + 1, name.size()))};
  std::vector<std::string> known = namesOf(metrics());
  addUnique(known, {"peak", "rms", "tracking"});
  if (std::count(known.begin(), known.end(), output.metric) == 0) {
    throw InputError(fmt::format("output {}: there is no such metric. {}", inQuotes(name),
                                 suggestion(output.metric, known)));
  }
  if (output.subject.empty() && (isOfChannel(output) || isIn(output, MetricGroup::Error))) {
    output.subject = isOfChannel(output) ? "torque" : "position";
  }
  std::vector<std::string> units;
  std::string problem = fmt::format("there is no window {}. {}", inQuotes(output.window),
                                    suggestion(output.window, namesOf(experiments.at(0).windows)));
  for (const Experiment& experiment : experiments) {
    if (findWindow(output, experiment) != nullptr) {
      addUnique(units, unitsIn(output, experiment));
      problem = whyNone(output, experiment);
    }
  }
  if (units.size() != 1) {
    throw InputError(
        fmt::format("output {}: {}", inQuotes(name),
                    units.empty() ? problem : "its joints have different units; name one joint"));
  }
  output.unit = units.front();
  return output;
}

std::vector<std::string> outputsOf(const Experiment& experiment) {
  std::vector<std::string> all;
  const auto offer = [&](const std::string& name) {
    try {
      all.push_back(outputNamed(name, {experiment}).name);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // It does not suit this experiment.
    }
  };
  for (const char* name : {"rmse:position", "rmse:velocity", "rmse:torque", "tracking", "peak:torque",
                           "rms:torque", "peak:velocity", "peak:winding_temperature"}) {
    offer(name);
  }
  for (const Metric& metric : metrics()) {
    if (metric.group != MetricGroup::Error) {
      offer(std::string(metric.name));
    }
  }
  for (std::size_t i = 0; experiment.joints.size() > 1 && i < experiment.joints.size(); ++i) {
    offer("tracking:" + experiment.joints[i].name);
    offer("peak:" + channelName(experiment.joints[i].name, "torque"));
  }
  return all;
}

std::vector<std::string> channelsFor(const Output& output, const Experiment& experiment) {
  if (isOfChannel(output)) {
    return {output.subject};
  }
  std::vector<std::string> channels;
  if (isIn(output, MetricGroup::Error) || isIn(output, MetricGroup::Accuracy)) {
    return channels;
  }
  for (const JointSetup* joint : jointsOf(output, experiment)) {
    const auto [actual, reference] = trackedChannels(*joint);
    if (isIn(output, MetricGroup::Duty)) {
      addUnique(channels, {channelName(joint->name, "velocity"), channelName(joint->name, "torque")});
    } else {
      addUnique(channels, isTracking(output) ? std::vector{actual, reference} : std::vector{actual});
    }
  }
  return channels;
}

void OutputTally::take(const Experiment& experiment, const RunOutcome& outcome, const Trace& trace) {
  const TimeWindow* window = findWindow(*output_, experiment);
  if (!outcome.failure.empty()) {
    reason_ = reason_.empty() ? outcome.failure : reason_;
  } else if (window == nullptr) {
    return;
  } else if (isOfChannel(*output_)) {
    for (const Channel& channel : trace.channels) {
      if (names(*output_, channel.name)) {
        takeWorst(sizeOver(trace, *window, channel, nullptr, output_->metric == "peak"));
      }
    }
  } else if (isTracking(*output_)) {
    for (const JointSetup* joint : jointsOf(*output_, experiment)) {
      const auto [actual, reference] = trackedChannels(*joint);
      takeWorst(sizeOver(trace, *window, *trace.find(actual), trace.find(reference), false));
    }
  } else if (isIn(*output_, MetricGroup::Error)) {
    takeErrors(outcome.scores);
  } else {
    takeFigures(experiment, outcome, trace);
  }
}

void OutputTally::takeErrors(const std::vector<Score>& scores) {
  for (const Score& score : scores) {
    if (score.window != output_->window || !names(*output_, score.channel) || score.error.samples == 0) {
      continue;
    }
    const ErrorStatistics& error = score.error;
    if (output_->metric == "max") {
      takeWorst(error.max);
    } else {
      const auto samples = static_cast<double>(error.samples);
      sum_ += samples * (output_->metric == "rmse" ? error.rmse * error.rmse
                                                   : (output_->metric == "mae" ? error.mae : error.bias));
      count_ += samples;
    }
  }
}

/// A tolerance's check already picks the worst of several steps or poses.
void OutputTally::takeFigures(const Experiment& experiment, const RunOutcome& outcome, const Trace& trace) {
  std::vector<std::string> subjects;
  if (!isIn(*output_, MetricGroup::Accuracy)) {
    for (const JointSetup* joint : jointsOf(*output_, experiment)) {
      subjects.push_back(joint->name);
    }
  } else if (experiment.task) {
    subjects = {output_->subject};
  }
  for (const std::string& subject : subjects) {
    if (isIn(*output_, MetricGroup::Step) && outcome.status == RunStatus::Completed) {
      if (const auto worst = worstStep(*output_, experiment.joints[experiment.jointIndex(subject)], trace,
                                       *findWindow(*output_, experiment))) {
        takeWorst(*worst);
        continue;
      }
    }
    Tolerance tolerance{output_->metric, subject, output_->window};
    (isLessWorse(*output_) ? tolerance.min : tolerance.max) = 0.0;
    if (const Check check = checkTolerance(tolerance, experiment, outcome, trace); check.value) {
      takeWorst(*check.value);
    } else if (reason_.empty()) {
      reason_ = fmt::format("{} has no value: {}", output_->name, check.reason);
    }
  }
}

void OutputTally::takeWorst(double value) {
  sum_ = count_ == 0 ? value : (isLessWorse(*output_) ? std::min(sum_, value) : std::max(sum_, value));
  count_ = 1;
}

double OutputTally::value() const {
  if (!reason_.empty() || count_ == 0) {
    return std::nan("");
  }
  const double mean = sum_ / count_;
  return output_->metric == "rmse" ? std::sqrt(mean) : (output_->metric == "bias" ? std::abs(mean) : mean);
}

std::string OutputTally::reason() const {
  return reason_.empty() && std::isnan(value()) ? output_->name + " has no value: no sample counts towards it"
                                                : reason_;
}

std::string labelWithUnit(const std::string& name, const std::string& unit) {
  return unit.empty() ? name : fmt::format("{} [{}]", name, displayUnit(unit));
}

}  // namespace twinbench

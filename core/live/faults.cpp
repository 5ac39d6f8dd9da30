#include "core/live/faults.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/actuator/actuator.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr const char* busVoltage = "drive.bus_voltage";
constexpr double minMassFraction = 1e-6;  // Of a body's own mass, if loads together take more than it has.

std::string massPath(const std::string& body) {
  return "body." + body + ".mass";
}

bool actsOn(const Fault& fault, const std::string& joint) {
  return fault.subject.empty() || fault.subject == joint;
}

double valueIn(const ParameterValues& values, const ParameterInfo& info) {
  const auto found = values.find(info.path);
  return found == values.end() ? info.defaultValue : found->second;
}

Override massOf(const Fault& fault, const Experiment& experiment) {
  const std::vector<ParameterInfo>& known = experiment.mechanism->parameters();
  const ParameterInfo* info = findParameter(known, massPath(fault.subject));
  if (info == nullptr) {
    std::vector<std::string> bodies;
    for (const ParameterInfo& each : known) {
      if (each.path.ends_with(".mass")) {
        bodies.push_back(each.path.substr(5, each.path.size() - massPath("").size()));
      }
    }
    throw InputError(fmt::format("there is no moving body {}. {}", inQuotes(fault.subject),
                                 suggestion(fault.subject, bodies)));
  }
  return {experiment.joints.front().name, info->path, valueIn(experiment.bodyValues, *info)};
}

/// The parameters that it changes, with the experiment's values.
Variant targetsOf(const Fault& fault, const Experiment& experiment) {
  if (fault.kind == Fault::Kind::Load) {
    return {massOf(fault, experiment)};
  }
  if (const std::vector<std::string> names = namesOf(experiment.joints);
      !fault.subject.empty() && std::ranges::count(names, fault.subject) == 0) {
    throw InputError(fmt::format("there is no driven joint {}. {}", inQuotes(fault.subject),
                                 suggestion(fault.subject, names)));
  }
  Variant targets;
  for (const JointSetup& joint : experiment.joints) {
    const ParameterInfo* info = findParameter(parametersOf(joint.actuatorKind), busVoltage);
    if (fault.kind == Fault::Kind::Supply && actsOn(fault, joint.name) && info != nullptr) {
      targets.push_back({joint.name, busVoltage, valueIn(joint.parameters, *info)});
    }
  }
  if (fault.kind == Fault::Kind::Supply && targets.empty()) {
    throw InputError("a supply dip needs an actuator that has a drive.bus_voltage");
  }
  return targets;
}

std::string describe(const Fault& fault) {
  const std::array<std::string, faultKinds.size()> words{
      "encoder dropout",
      "encoder freeze",
      fmt::format("delay of {:g} ms", 1e3 * fault.value),
      fmt::format("loss of {:g} % of packets", 100 * fault.value),
      fmt::format("supply dip to {:g} V", fault.value),
      fmt::format("load change of {:+g} kg", fault.value)};
  return words.at(static_cast<std::size_t>(fault.kind)) +
         (fault.subject.empty() ? "" : " at " + fault.subject);
}

}  // namespace

void checkFault(const Fault& fault, const Experiment& experiment) {
  const Variant targets = targetsOf(fault, experiment);
  if (fault.kind == Fault::Kind::Load && targets.front().value + fault.value <= 0) {
    throw InputError(fmt::format("{} has only {:g} kg to lose", fault.subject, targets.front().value));
  }
}

FaultSchedule::FaultSchedule(std::vector<Fault> faults, const Experiment& experiment, EventSink onEvent)
    : faults_(std::move(faults)), active_(faults_.size()), onEvent_(std::move(onEvent)) {
  for (const Fault& fault : faults_) {
    checkFault(fault, experiment);
    for (const Override& target : targetsOf(fault, experiment)) {
      if (std::none_of(nominal_.begin(), nominal_.end(), [&](const Override& known) {
            return known.joint == target.joint && known.path == target.path;
          })) {
        nominal_.push_back(target);
      }
    }
  }
  present_ = nominal_;
}

Variant FaultSchedule::advanceTo(double time) {
  bool anyChange = false;
  for (std::size_t i = 0; i < faults_.size(); ++i) {
    const double elapsed = time + timeTolerance - faults_[i].at;
    if (const bool acts = elapsed >= 0 && elapsed < faults_[i].duration; acts != active_[i]) {
      active_[i] = acts;
      anyChange = true;
      onEvent_({time, LiveEvent::Kind::Fault,
                fmt::format("The {} {}.", describe(faults_[i]), acts ? "begins" : "ends")});
    }
  }
  Variant changes;
  for (std::size_t i = 0; anyChange && i < nominal_.size(); ++i) {
    if (const double value = valueOf(nominal_[i]); value != present_[i].value) {
      present_[i].value = value;
      changes.push_back(present_[i]);
    }
  }
  return changes;
}

double FaultSchedule::valueOf(const Override& nominal) const {
  double value = nominal.value;
  for (std::size_t i = 0; i < faults_.size(); ++i) {
    const Fault& fault = faults_[i];
    if (active_[i] && fault.kind == Fault::Kind::Load && nominal.path == massPath(fault.subject)) {
      value += fault.value;
    } else if (active_[i] && fault.kind == Fault::Kind::Supply && nominal.path == busVoltage &&
               actsOn(fault, nominal.joint)) {
      value = std::min(value, fault.value);
    }
  }
  return value > 0 ? value : minMassFraction * nominal.value;
}

std::optional<double> FaultSchedule::acting(Fault::Kind kind, const std::string& joint) const {
  std::optional<double> largest;
  for (std::size_t i = 0; i < faults_.size(); ++i) {
    if (active_[i] && faults_[i].kind == kind && actsOn(faults_[i], joint)) {
      largest = std::max(largest.value_or(0), faults_[i].value);
    }
  }
  return largest;
}

}  // namespace twinbench

#include "app/live/telemetry_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/actuator/actuator.h"
#include "core/base/text.h"
#include "storage/recording/headings.h"
#include "storage/recording/signals/registers.h"

namespace twinbench {
namespace {

constexpr std::size_t maxKeys = 2048;
constexpr const char* planTimeKey = "plan_time";
constexpr std::size_t maxKeysListed = 20;
/// A step within 1/20 turn of a whole turn is a wrap. A heuristic.
constexpr double wrapToleranceDivisor = 20;
constexpr double exactTurnTolerance = 1e-9;  // In turns. A command's step of exactly one turn is no wrap.

/// As the experiment's own recordings have the signal, if they do.
std::optional<ChannelChoice> recordedChoice(const JointSpec& joint, Signal signal) {
  const auto* reference = std::get_if<RecordingUse>(&joint.reference);
  for (const Quantity quantity : quantities) {
    if (reference != nullptr && signal == commandOf(quantity)) {
      return reference->channels[quantity];
    }
    if (joint.measured && signal == measurementOf(quantity, joint.measured->atLoadCell)) {
      return joint.measured->channels[quantity];
    }
  }
  if (reference != nullptr && isGain(signal)) {
    return signal == Signal::Stiffness ? reference->stiffness : reference->damping;
  }
  return reference != nullptr && signal == Signal::Enable ? reference->enable : std::nullopt;
}

std::vector<ChannelChoice> candidatesFor(const ExperimentBundle& bundle, const JointSpec& joint,
                                         Signal signal) {
  std::vector<ChannelChoice> candidates{{channelName(joint.name, nameOf(signal))}};
  const ControlMode mode = modeOf(makeActuator(bundle.setOf(joint).kind, bundle.valuesOf(joint)));
  if (signal == commandOf(commandedQuantity(mode))) {
    candidates.push_back({channelName(joint.name, "reference")});
  }
  if (const std::optional<ChannelChoice> recorded = recordedChoice(joint, signal)) {
    candidates.insert(candidates.begin(), *recorded);
  }
  return candidates;
}

Finding unusable(const std::string& key, std::string_view why) {
  return Finding::warning("telemetry-unusable", key, fmt::format("In the telemetry, {}.", why));
}

/// A number, also if it is in quotes.
long double valueOf(const MessageField& field) {
  return field.text.empty() ? field.value : parseNumber(trim(field.text)).value_or(noValue);
}

}  // namespace

bool hasSignal(const ExperimentBundle& bundle, const std::string& joint, Signal signal) {
  if (isGain(signal)) {
    const JointSpec& spec = bundle.spec.joints[bundle.jointIndex(joint)];
    return partsOf(makeActuator(bundle.setOf(spec).kind, bundle.valuesOf(spec))).control.takesSentGains;
  }
  return signal != Signal::LoadCell || bundle.model->mechanism->loadCellOf(joint);
}

TelemetryMap::TelemetryMap(const ExperimentBundle& bundle, const Connection& connection,
                           std::function<void(const Finding&)> note)
    : timeChoice_(connection.time), note_(std::move(note)), jointCount_(bundle.spec.joints.size()) {
  const std::vector<JointTelemetry> telemetry = telemetryOf(connection, bundle);
  for (std::size_t i = 0; i < jointCount_; ++i) {
    const JointSpec& joint = bundle.spec.joints[i];
    for (const Signal signal : allSignals) {
      const std::optional<ChannelChoice>& stated = telemetry[i].channels[signal];
      if (hasSignal(bundle, joint.name, signal)) {
        bindings_.push_back({i, signal, std::string(unitOf(signal).on(bundle.motionOf(joint))),
                             stated ? std::vector{*stated} : candidatesFor(bundle, joint, signal)});
      }
    }
  }
}

void TelemetryMap::noteOnce(const Finding& finding) {
  if (std::ranges::count(noted_, finding) == 0 && noted_.size() < maxKeys) {
    noted_.push_back(finding);
    note_(finding);
  }
}

const RecordedChannel* TelemetryMap::find(const std::string& name) {
  try {
    return lookUpChannel(keys_, name);
  } catch (const InputError& error) {
    noteOnce(unusable(name, error.what()));
    return nullptr;
  }
}

void TelemetryMap::learn(const std::vector<MessageField>& fields) {
  const std::size_t known = uses_.size();
  for (const MessageField& field : fields) {
    if (uses_.size() < maxKeys && uses_.try_emplace(field.path).second && field.path != planTimeKey) {
      RecordedChannel& channel = keys_.channels.emplace_back(channelHeaded(field.path));
      std::ranges::replace(channel.aliases.emplace_back(channel.name), '/', '.');
    }
  }
  if (uses_.size() == known) {
    return;
  }
  for (std::size_t index = 0; index < bindings_.size(); ++index) {
    if (!bindings_[index].isBound) {
      bind(index);
    }
  }
  if (!timeKey_ && !usesArrival_) {
    bindTime();
  }
}

void TelemetryMap::bind(std::size_t index) {
  Binding& binding = bindings_[index];
  for (const ChannelChoice& choice : binding.candidates) {
    const RecordedChannel* channel = find(choice.channel);
    if (channel == nullptr) {
      continue;
    }
    try {
      Warnings doubts;
      binding.factor = factorOf(*channel, choice, binding.unit, doubts);
      if (const Finding* error = firstError(doubts)) {
        throw InputError(error->text);
      }
    } catch (const InputError& error) {
      noteOnce(unusable(channel->name, error.what()));
      continue;
    }
    binding.choice = choice;
    binding.channel = channel->name;
    binding.isTurnStated = choice.unwrap.value_or(false);
    if (choice.unwrap.value_or(binding.unit == "rad")) {
      binding.turn = choice.turn > 0 ? choice.turn * std::abs(binding.factor) : 2 * std::numbers::pi;
    }
    binding.isBound = true;
    uses_[channel->heading].push_back(index);
    return;
  }
}

void TelemetryMap::bindTime() {
  const bool isNamed = timeChoice_ && !timeChoice_->channel.empty();
  const RecordedChannel* channel = isNamed ? find(timeChoice_->channel) : detectTimeChannel(keys_);
  for (const char* name : {"ts", "stamp"}) {
    if (channel == nullptr && !isNamed) {
      channel = find(name);
    }
  }
  if (channel == nullptr) {
    return;
  }
  timeKey_ = channel->heading;
  const ChannelChoice choice = timeChoice_.value_or(ChannelChoice());
  if (!choice.unit.empty() || choice.scale != 1 || isUnitOfKind(channel->unit, "s")) {
    const std::string& unit = choice.unit.empty() ? channel->unit : choice.unit;
    const bool hasUnit = !choice.unit.empty() || isUnitOfKind(channel->unit, "s");
    timeUnit_ = choice.scale * (hasUnit ? conversionFactor(unit, "s") : 1.0);
  }
}

double TelemetryMap::valueFor(const Binding& binding, const MessageField& field) {
  const double value = decodeSign(static_cast<double>(valueOf(field)), binding.choice) * binding.factor +
                       binding.choice.offset;
  if (std::abs(value) > maxSignal) {
    noteOnce(unusable(field.path, fmt::format("a value of {} is beyond ±{:g}, and counts as missing",
                                              inQuotes(field.path), maxSignal)));
    return noValue;
  }
  if (isGain(binding.signal) && value < 0) {
    noteOnce(unusable(field.path,
                      fmt::format("a value of {} is negative, and counts as missing", inQuotes(field.path))));
    return noValue;
  }
  return value;
}

std::variant<std::monostate, TelemetryMap::Sample, Refusal> TelemetryMap::read(const Message& message) {
  learn(message.fields);
  Sample sample{{{0, std::vector<JointSignals>(jointCount_)}}, noValue, timeUnit_};
  bool isMapped = false;
  bool synthetic = false;
  for (const MessageField& field : message.fields) {
    const long double number = valueOf(field);
    if (field.path == timeKey_) {
      sample.stamp = number;
    }
    if (field.path == planTimeKey && std::abs(number) <= maxRunDuration) {
      sample.frame.planTime = static_cast<double>(number);
    }
    synthetic = synthetic || (field.path == "synthetic" && number == 1);
    const auto uses = uses_.find(field.path);
    for (std::size_t i = 0; uses != uses_.end() && i < uses->second.size(); ++i) {
      const Binding& binding = bindings_[uses->second[i]];
      sample.frame.joints[binding.joint][binding.signal] = valueFor(binding, field);
      isMapped = true;
    }
  }
  if (!isMapped) {
    return {};
  }
  if (!timeKey_ && !timeChoice_) {
    usesArrival_ = true;
    noteOnce(Finding::warning(
        "arrival-time", "",
        "No key is clearly the time, so each message gets that of its arrival, with the network's jitter."));
    sample.stamp = message.arrived;
    sample.unit = 1;
  } else if (!std::isfinite(sample.stamp)) {
    return Refusal{Refusal::Cause::Malformed,
                   fmt::format("it has no number for its time, {}",
                               inQuotes(timeKey_ ? *timeKey_ : timeChoice_->channel))};
  }
  synthetic_ = synthetic_ || synthetic;
  return sample;
}

/// No joint makes nearly a whole turn between two messages. A command may, but then from rest or to it.
bool TelemetryMap::wraps(const Binding& binding, double step) {
  const double left = std::abs(std::abs(step) - binding.turn);
  if (binding.isTurnStated) {
    return std::abs(step) > binding.turn / 2;
  }
  return left < binding.turn / wrapToleranceDivisor &&
         (binding.signal == Signal::Position ||
          (binding.lastStep * step < 0 && left > exactTurnTolerance * binding.turn));
}

void TelemetryMap::unwrap(Frame& frame) {
  for (Binding& binding : bindings_) {
    double& value = frame.joints[binding.joint][binding.signal];
    if (binding.turn == 0 || std::isnan(value)) {
      continue;
    }
    const double step = value - std::exchange(binding.last, value);
    if (wraps(binding, step)) {
      binding.turns -= std::round(step / binding.turn);
      if (!binding.isTurnStated) {
        noteOnce(
            Finding::note("unwrapped", binding.channel,
                          fmt::format("{} wraps, so it is unwrapped. `unwrap = false` keeps it as it is.",
                                      inQuotes(binding.channel))));
      }
    } else if (std::abs(step) > 0) {
      binding.lastStep = std::abs(step) < binding.turn / wrapToleranceDivisor ? step : 0.0;
    }
    value += binding.turns * binding.turn;
  }
}

std::string TelemetryMap::keysSeen() const {
  std::vector<std::string> keys;
  for (auto entry = uses_.begin(); entry != uses_.end() && keys.size() < maxKeysListed; ++entry) {
    keys.push_back(inQuotes(entry->first));
  }
  return join(keys) + (uses_.size() > keys.size() ? " and more" : "");
}

}  // namespace twinbench

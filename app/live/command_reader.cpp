#include "app/live/command_reader.h"

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/load/demand.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

constexpr Range sequenceRange = atLeast(0).upTo(9e15).whole();  // Below 2⁵³, so exact in a double.

Refusal malformed(std::string why) {
  return {Refusal::Cause::Malformed, std::move(why)};
}

std::optional<Refusal> refusalOf(const std::string& path, Signal signal, double value) {
  if (std::isnan(value)) {
    return malformed(inQuotes(path) + " is not a number");
  }
  if (std::abs(value) > maxSignal) {
    return Refusal{Refusal::Cause::NonFinite, fmt::format("{} is beyond ±{:g}", inQuotes(path), maxSignal)};
  }
  if (isGain(signal) && value < 0) {
    return malformed(inQuotes(path) + " is negative");
  }
  return std::nullopt;
}

}  // namespace

CommandReader::CommandReader(const Experiment& experiment) : names_(namesOf(experiment.joints)) {
  for (std::size_t joint = 0; joint < names_.size(); ++joint) {
    const std::string& name = names_[joint];
    if (name == "sequence" || name == "time") {
      throw InputError(fmt::format("a joint that is called {} cannot be served, since messages have that key",
                                   inQuotes(name)));
    }
    commanded_.push_back(commandOf(commandedAt(experiment.joints[joint])));
    paths_[name + "/reference"] = {joint, commanded_.back()};
    for (const Signal signal : commandSignals) {
      if (!isGain(signal) || partsOf(actuatorOf(experiment.joints[joint])).control.takesSentGains) {
        paths_[fmt::format("{}/{}", name, nameOf(signal))] = {joint, signal};
      }
    }
  }
}

std::variant<CommandMessage, Refusal> CommandReader::read(const std::vector<MessageField>& fields) const {
  CommandMessage parsed{-1};
  std::vector<std::optional<JointSignals>> joints(names_.size());
  for (const MessageField& field : fields) {
    const auto value = static_cast<double>(field.value);
    if (field.path == "sequence" || field.path == "time") {
      if (field.path == "sequence" && sequenceRange.contains(value)) {
        parsed.sequence = std::llround(value);
      }
      continue;
    }
    const auto known = paths_.find(field.path);
    if (known == paths_.end()) {
      return malformed(fmt::format("it has {}, where a key such as {} belongs", inQuotes(field.path),
                                   inQuotes(names_.front() + "/reference")));
    }
    const auto [joint, signal] = known->second;
    if (std::optional<Refusal> refusal = refusalOf(field.path, signal, value)) {
      return *refusal;
    }
    JointSignals& signals = joints[joint] ? *joints[joint] : joints[joint].emplace();
    if (signals.has(signal)) {
      return malformed(fmt::format("it gives {}'s reference twice", names_[joint]));
    }
    signals[signal] = value;
  }
  if (parsed.sequence < 0) {
    return malformed("it has no \"sequence\" that is a whole number from 0");
  }
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    if (joints[joint] && !joints[joint]->has(commanded_[joint]) && (*joints[joint])[Signal::Enable] != 0) {
      return malformed(fmt::format("it has no \"reference\" for {}", names_[joint]));
    }
    parsed.commands.push_back(joints[joint] ? std::optional(joints[joint]->command()) : std::nullopt);
  }
  return parsed;
}

}  // namespace twinbench

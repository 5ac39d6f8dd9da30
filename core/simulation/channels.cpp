#include "core/simulation/channels.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/actuator/actuator.h"
#include "core/base/text.h"
#include "core/simulation/experiment.h"
#include "core/simulation/outcome.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

std::vector<RunChannel> listChannels(const Experiment& experiment,
                                     std::span<const ActuatorParameters> actuators, bool ofAnyKind) {
  std::vector<RunChannel> channels;
  std::vector<bool> driven(experiment.mechanism->coordinates().size());
  for (std::size_t index = 0; index < experiment.joints.size(); ++index) {
    const JointSetup& setup = experiment.joints[index];
    const JointInfo& joint = experiment.mechanism->joint(setup.name);
    const ServoParts parts = partsOf(actuators[index]);
    for (const ChannelInfo& info : jointChannels) {
      if (ofAnyKind || has(parts, info.needs)) {
        channels.push_back({channelName(setup.name, info.name), std::string(info.unit.on(joint.motion)),
                            RunChannel::Source::Joint, index, info.member});
      }
    }
    if (experiment.mechanism->loadCellOf(setup.name)) {
      channels.push_back({channelName(setup.name, loadCellChannel),
                          std::string(unit::torque.on(joint.motion)), RunChannel::Source::LoadCell, index});
    }
    driven[joint.coordinate] = true;
  }
  for (std::size_t index = 0; index < driven.size(); ++index) {
    if (const Coordinate& coordinate = experiment.mechanism->coordinates()[index]; !driven[index]) {
      channels.push_back({coordinate.name, coordinate.unit, RunChannel::Source::Coordinate, index});
    }
  }
  for (std::size_t index = 0; index < toolChannels.size() && experiment.fittings.tool; ++index) {
    channels.push_back(
        {std::string(toolChannels[index]), index < 3 ? "m" : "", RunChannel::Source::Tool, index});
  }
  for (std::size_t index = 0; index < solverChannels.size(); ++index) {
    channels.push_back({std::string(solverChannels[index]), "", RunChannel::Source::Solver, index});
  }
  if (!experiment.mechanism->loops().empty()) {
    channels.push_back({std::string(loopGapChannel), "m", RunChannel::Source::LoopGap});
  }
  return channels;
}

}  // namespace

bool RunChannel::isAmong(const std::vector<std::string>& choice) const {
  return std::count(choice.begin(), choice.end(), name) +
             std::count(choice.begin(), choice.end(), shortName()) >
         0;
}

std::vector<RunChannel> availableChannels(const Experiment& experiment) {
  return listChannels(experiment, actuatorsOf(experiment), false);
}

std::vector<RunChannel> recordedChannels(const Experiment& experiment) {
  return recordedChannels(experiment, actuatorsOf(experiment));
}

std::vector<RunChannel> recordedChannels(const Experiment& experiment,
                                         std::span<const ActuatorParameters> actuators) {
  std::vector<RunChannel> channels = listChannels(experiment, actuators, false);
  if (!experiment.channels.empty()) {
    std::erase_if(channels, [&](const RunChannel& channel) { return !channel.isAmong(experiment.channels); });
  }
  return channels;
}

void checkChannelName(const Experiment& experiment, const std::string& name) {
  std::vector<std::string> known{"time"};
  for (const RunChannel& channel : listChannels(experiment, actuatorsOf(experiment), true)) {
    if (name == "time" || channel.isAmong({name})) {
      return;
    }
    addUnique(known, {name.find('.') == std::string::npos ? channel.shortName() : channel.name});
  }
  throw InputError(fmt::format("there is no channel {}. {}", inQuotes(name), suggestion(name, known)));
}

}  // namespace twinbench

#include "app/workflow/experiment/mappings.h"

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "storage/experiment/signal_reader.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/recorded_signals.h"

namespace twinbench {

RecordingUse guessUse(const Recording& recording, const ExperimentBundle& bundle, std::size_t joint) {
  const JointSpec& spec = bundle.spec.joints.at(joint);
  const Motion motion = bundle.motionOf(spec);
  RecordingUse use;
  for (const Quantity quantity : quantities) {
    if (const auto name = guessChannel(recording, quantity, motion, {spec.name, joint})) {
      ChannelChoice& choice = use.channels[quantity].emplace(ChannelChoice{.channel = *name});
      for (const RecordedChannel* channel : channelsOf(recording)) {
        if (channel->name == *name && isUnitOfKind(channel->likelyUnit, unitOf(quantity).on(motion))) {
          choice.unit = channel->likelyUnit;
        }
      }
    }
  }
  return use;
}

int runsIn(const Recording& recording, const RecordingUse& use) {
  const auto* const first = std::find_if(use.channels.values.begin(), use.channels.values.end(),
                                         [](const auto& choice) { return choice.has_value(); });
  try {
    const Recording& part = first == use.channels.values.end()
                                ? recording
                                : partWith(recording, findChannel(recording, (*first)->channel));
    return countRuns(part, clockWithin(recording, part, use.clock));
  } catch (const InputError&) {
    return 0;
  }
}

std::string loggerFingerprintOf(const Recording& recording) {
  std::set<std::string> channels;
  for (const RecordedChannel* channel : channelsOf(recording)) {
    channels.insert(channel->name + '\t' + channel->unit);
  }
  return sha256(join(std::vector<std::string>(channels.begin(), channels.end()), "\n"));
}

std::string writeMapping(RecordingUse use) {
  use.file = "any";
  use.clock.shift = 0;
  use.clock.run = 0;
  use.window.reset();
  use.synthetic = false;
  return "measured = " + writeMeasured(use);
}

std::optional<RecordingUse> readMapping(const std::string& text, Motion motion) {
  try {
    return readMeasured(TomlNode::parse(text, "mapping").at("measured"), motion);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace twinbench

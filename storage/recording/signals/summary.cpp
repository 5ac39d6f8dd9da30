#include "storage/recording/signals/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.h"
#include "storage/recording/signals/element_names.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/recorded_signals.h"
#include "storage/recording/signals/registers.h"

namespace twinbench {
namespace {

ChannelSummary summaryOf(const RecordedChannel& channel, const Timeline& timeline) {
  ChannelSummary summary{channel.name, channel.unit, 0, HUGE_VAL, -HUGE_VAL};
  for (const std::size_t row : timeline.rows) {
    if (const double value = channel.values[row]; !std::isnan(value)) {
      ++summary.samples;
      summary.min = std::min(summary.min, value);
      summary.max = std::max(summary.max, value);
      summary.mean += value;
    }
  }
  summary.mean /= static_cast<double>(std::max<std::size_t>(summary.samples, 1));
  return summary;
}

void addPart(const Recording& part, const RecordingClock& clock, RecordingSummary& summary) {
  const Timeline timeline = Timeline::of(part, clock, summary.warnings);
  summary.duration = std::max(summary.duration, timeline.time.back() - clock.shift);
  const RecordedChannel* time = timeChannelOf(part, clock);
  if (const std::optional<DeviceColumn> devices = findDeviceColumn(part, timeline.rows)) {
    summary.warnings.push_back(Finding::warning("mixed-devices", devices->name, devices->advice()));
  }
  for (const RecordedChannel& channel : part.channels) {
    const ChannelSummary figures = summaryOf(channel, timeline);
    if (figures.samples == 0 && !isListOfNames(channel.name.substr(0, channel.name.find('['))) &&
        channel.firstUnreadableText.find_first_of("=0123456789") != std::string::npos) {
      summary.warnings.push_back(
          Finding::note("left-out", "", describeUnreadable(channel) + ", so the channel is left out"));
    }
    if (figures.samples == 0 || (&channel == time && !clock.rate)) {
      continue;
    }
    summary.channels.push_back(figures);
    if (const std::string advice =
            figures.min >= 0 ? describeUnsignedRegister(channel.name, channel.values, true) : "";
        !advice.empty()) {
      summary.warnings.push_back(Finding::warning("unsigned-register", channel.name, advice));
    }
    if (channel.unreadable > 0) {
      summary.warnings.push_back(
          Finding::note("missing-cells", "", describeUnreadable(channel) + "; counted as missing"));
    }
    if (!channel.likelyUnit.empty() && isUnitOfKind(channel.likelyUnit, "rad") &&
        std::none_of(part.channels.data(), &channel,
                     [&](const RecordedChannel& other) { return other.likelyUnit == channel.likelyUnit; })) {
      summary.warnings.push_back(noteLikelyUnit(channel));
    }
  }
}

void numberRepeatedNames(std::vector<ChannelSummary>& channels) {
  std::set<std::string> taken;
  for (ChannelSummary& channel : channels) {
    const std::string name = channel.name;
    for (int number = 2; !taken.insert(channel.name).second; ++number) {
      channel.name = fmt::format("{} ({})", name, number);
    }
  }
}

}  // namespace

RecordingSummary summarise(const Recording& recording, const RecordingClock& clock) {
  RecordingSummary summary{.warnings = recording.warnings};
  // One part without a clock, such as a vector of gains, must not hide the others.
  std::string faultOfLongest;
  std::size_t maxFaultyRows = 0;
  std::size_t maxReadRows = 0;
  for (const Recording* part : partsOf(recording)) {
    const RecordingClock own = clockWithin(recording, *part, clock);
    if (clock.time && (!own.time || own.time->channel != clock.time->channel) && !clock.rate && part->clock) {
      addUnique(summary.warnings,
                {Finding::note("own-clock", "",
                               "channels that are not sampled with " + inQuotes(clock.time->channel) +
                                   " keep their own clocks")});
    }
    try {
      addPart(*part, own, summary);
      maxReadRows = std::max(maxReadRows, part->rows());
    } catch (const InputError& error) {
      summary.warnings.push_back(
          Finding::warning("partly-read", "", fmt::format("{} is left out: {}", part->name, error.what())));
      if (part->rows() >= maxFaultyRows) {
        faultOfLongest = error.what();
        maxFaultyRows = part->rows();
      }
    }
  }
  if (maxReadRows == 0) {
    throw InputError(faultOfLongest);
  }
  numberRepeatedNames(summary.channels);
  return summary;
}

}  // namespace twinbench

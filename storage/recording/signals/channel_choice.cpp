#include "storage/recording/signals/channel_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "storage/recording/signals/parts.h"

namespace twinbench {
namespace {

bool isCalled(const RecordedChannel& channel, const std::string& name) {
  return channel.name == name || channel.heading == name;
}

bool isCalledInAnyCase(const RecordedChannel& channel, const std::string& name) {
  return lowerCase(channel.name) == lowerCase(name) || lowerCase(channel.heading) == lowerCase(name);
}

bool hasAlias(const RecordedChannel& channel, const std::string& name) {
  return std::any_of(channel.aliases.begin(), channel.aliases.end(),
                     [&](const std::string& alias) { return lowerCase(alias) == lowerCase(name); });
}

}  // namespace

const RecordedChannel* lookUpChannel(const Recording& recording, const std::string& name) {
  for (const auto matches : {isCalled, isCalledInAnyCase, hasAlias}) {
    std::vector<const RecordedChannel*> found = channelsOf(recording);
    std::erase_if(found, [&](const RecordedChannel* channel) { return !matches(*channel, name); });
    if (found.size() == 1) {
      return found.front();
    }
    if (found.size() > 1 && matches != hasAlias) {
      throw InputError(fmt::format(
          "{} columns are called {}; give the whole heading, or rename one, or number it as in {}",
          found.size(), inQuotes(name), inQuotes(name + " (1)")));
    }
  }
  int number = 0;
  for (const RecordedChannel* channel : channelsOf(recording)) {
    if (name.starts_with(channel->name + " (") && name == fmt::format("{} ({})", channel->name, ++number)) {
      return channel;
    }
  }
  return nullptr;
}

const RecordedChannel& findChannel(const Recording& recording, const std::string& name) {
  if (const RecordedChannel* channel = lookUpChannel(recording, name)) {
    return *channel;
  }
  std::vector<std::string> names;
  for (const RecordedChannel* channel : channelsOf(recording)) {
    names.push_back(channel->name);
  }
  throw InputError(fmt::format("there is no channel {}. {}", inQuotes(name), suggestion(name, names)));
}

Finding noteLikelyUnit(const RecordedChannel& channel) {
  return Finding::note(
      "unit-inferred", channel.name,
      fmt::format("channel {} states no unit, and is taken in {}, which this logger writes. If it did "
                  "not, give its `unit`",
                  inQuotes(channel.name), channel.likelyUnit));
}

bool takesLikelyUnit(const RecordedChannel& channel, const ChannelChoice& choice, std::string_view siUnit) {
  return !channel.likelyUnit.empty() && choice.unit.empty() && std::abs(choice.scale) == 1 &&
         isUnitOfKind(channel.likelyUnit, siUnit);
}

std::string describeUnreadable(const RecordedChannel& channel) {
  if (channel.unreadable == 0) {
    return {};
  }
  return fmt::format(
      "line {}: {} in channel {} is not a number{}", channel.firstUnreadableLine, channel.firstUnreadableText,
      inQuotes(channel.name),
      channel.unreadable > 1 ? fmt::format(", nor are {} more cells", channel.unreadable - 1) : "");
}

void checkValues(const RecordedChannel& channel, Warnings& warnings) {
  const auto present = static_cast<std::size_t>(std::count_if(
      channel.values.begin(), channel.values.end(), [](double value) { return !std::isnan(value); }));
  if (channel.unreadable > present) {
    throw InputError(describeUnreadable(channel));
  }
  if (present == 0) {
    throw InputError(fmt::format("channel {} has no values", inQuotes(channel.name)));
  }
  if (channel.unreadable > 0) {
    addUnique(warnings,
              {Finding::note("missing-cells", "", describeUnreadable(channel) + "; counted as missing")});
  }
}

double factorOf(const RecordedChannel& channel, const ChannelChoice& choice, std::string_view siUnit) {
  try {
    const std::string& stated = choice.unit.empty() ? channel.unit : choice.unit;
    const std::string& unit = takesLikelyUnit(channel, choice, siUnit) ? channel.likelyUnit : stated;
    return choice.scale * (unit.empty() ? 1.0 : conversionFactor(unit, siUnit));
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("channel {0}: {1}. To overrule the file, write {{ channel = {0}, unit = \"{2}\", "
                    "scale = 1 }}",
                    inQuotes(channel.name), error.what(), siUnit.empty() ? "1" : siUnit));
  }
}

std::vector<double> valuesOf(const Recording& recording, const ChannelChoice& choice, std::string_view siUnit,
                             Warnings& warnings) {
  const RecordedChannel& channel = findChannel(recording, choice.channel);
  checkValues(channel, warnings);
  const double factor = factorOf(channel, choice, siUnit);
  std::vector<double> values = channel.values;
  for (double& value : values) {
    value = value * factor + choice.offset;
  }
  return values;
}

}  // namespace twinbench

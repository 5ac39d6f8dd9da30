#include "storage/recording/signals/channel_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "storage/recording/headings.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/registers.h"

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

bool isFactor(double scale, double factor) {
  constexpr double tolerance = 0.005;  // Relative; allows for a factor typed with three digits.
  return std::abs(std::abs(scale) / factor - 1) < tolerance;
}

/// Whether the `scale` does all the converting, and the channel's unit has no part in it: the values are
/// counts, or its name implies a unit that is of another kind, or whose factor the scale already is.
bool scaleConverts(const RecordedChannel& channel, const ChannelChoice& choice, std::string_view siUnit) {
  if (std::abs(choice.scale) == 1 || !(channel.isUnitImplied || isCountUnit(channel.unit))) {
    return false;
  }
  return !isUnitOfKind(channel.unit, siUnit) ||
         isFactor(choice.scale, conversionFactor(channel.unit, siUnit));
}

/// Says why the channel's unit is of no use, and how to say what its values are.
std::string askForUnit(const RecordedChannel& channel, std::string_view siUnit) {
  std::string fault = "is not a known unit";
  if (isCountUnit(channel.unit)) {
    fault = "has a size that the file does not give";
  } else if (isAnyUnit(channel.unit)) {
    fault = "is the wrong kind of unit";
  }
  return fmt::format(
      "channel {0}: {1} {2}. Write {{ channel = {0}, unit = \"{3}\", scale = X }}, where X is what a value "
      "of 1 "
      "in the file comes to{4}",
      inQuotes(channel.name), inQuotes(channel.unit), fault, siUnit.empty() ? "1" : siUnit,
      siUnit.empty() ? "" : " in " + displayUnit(siUnit));
}

}  // namespace

const RecordedChannel* lookUpChannel(const Recording& recording, const std::string& name) {
  for (const auto matches : {isCalled, isCalledInAnyCase, hasAlias}) {
    std::vector<const RecordedChannel*> found = channelsOf(recording);
    std::erase_if(found, [&](const RecordedChannel* channel) { return !matches(*channel, name); });
    if (std::ranges::count(found, false, &RecordedChannel::isUnitImplied) == 1 && matches != hasAlias) {
      return *std::ranges::find(found, false,
                                &RecordedChannel::isUnitImplied);  // Of "q (deg)" and "q (counts)".
    }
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

std::string uniqueNameOf(const Recording& recording, const RecordedChannel& channel) {
  const std::vector<const RecordedChannel*> channels = channelsOf(recording);
  const std::string& name = channel.heading.empty() ? channel.name : channel.heading;
  if (std::ranges::count_if(channels, [&](const RecordedChannel* each) { return isCalled(*each, name); }) ==
      1) {
    return name;
  }
  const auto earlier = std::count_if(channels.begin(), std::ranges::find(channels, &channel),
                                     [&](const RecordedChannel* each) { return each->name == channel.name; });
  return fmt::format("{} ({})", channel.name, earlier + 1);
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

double factorOf(const RecordedChannel& channel, const ChannelChoice& choice, std::string_view siUnit,
                Warnings& warnings) {
  if (!choice.unit.empty()) {
    return choice.scale * locateErrors("channel " + inQuotes(channel.name),
                                       [&] { return conversionFactor(choice.unit, siUnit); });
  }
  if (takesLikelyUnit(channel, choice, siUnit)) {
    return choice.scale * conversionFactor(channel.likelyUnit, siUnit);
  }
  if (channel.unit.empty() || scaleConverts(channel, choice, siUnit)) {
    return choice.scale;
  }
  if (!isUnitOfKind(channel.unit, siUnit)) {
    if (!channel.isUnitImplied) {
      throw InputError(askForUnit(channel, siUnit));
    }
    addUnique(warnings, {Finding::error("unknown-unit", channel.name, askForUnit(channel, siUnit))});
    return choice.scale;
  }
  const double factor = conversionFactor(channel.unit, siUnit);
  const bool isScaledTwice = factor != 1 && std::abs(choice.scale) != 1;
  if (isScaledTwice && isFactor(choice.scale, factor)) {
    addUnique(warnings,
              {Finding::error("wrong-scale", channel.name,
                              fmt::format("channel {} states {}, so its `scale` would convert it a second "
                                          "time. Leave the scale out; or give that `unit`, if both are meant",
                                          inQuotes(channel.name), displayUnit(channel.unit)))});
  } else if (isScaledTwice && channel.isUnitImplied) {
    addUnique(warnings,
              {Finding::warning(
                  "uncertain-scale", channel.name,
                  fmt::format("channel {} is converted from {}, as its name says, before its `scale`. "
                              "Give that `unit` to confirm it, or \"{}\" if the scale converts too",
                              inQuotes(channel.name), displayUnit(channel.unit), siUnit))});
  }
  return choice.scale * factor;
}

ChannelChoice withUnitStated(const RecordedChannel& channel, ChannelChoice choice, std::string_view siUnit) {
  const bool isOpen = choice.unit.empty() && channel.likelyUnit.empty() && channel.tick == 0;
  if (isOpen &&
      (scaleConverts(channel, choice, siUnit) || (channel.unit.empty() && std::abs(choice.scale) != 1))) {
    choice.unit = siUnit.empty() ? "1" : siUnit;
  } else if (isOpen && channel.isUnitImplied && isUnitOfKind(channel.unit, siUnit)) {
    choice.unit = channel.unit;
  }
  return choice;
}

std::vector<double> valuesOf(const Recording& recording, const ChannelChoice& choice, std::string_view siUnit,
                             Warnings& warnings) {
  const RecordedChannel& channel = findChannel(recording, choice.channel);
  checkValues(channel, warnings);
  const double factor = factorOf(channel, choice, siUnit, warnings);
  std::vector<double> values = channel.values;
  decodeSigns(values, choice);
  for (double& value : values) {
    value = value * factor + choice.offset;
  }
  return values;
}

}  // namespace twinbench

#include "storage/recording/channel_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace twinbench {
namespace {

bool mentions(const std::string& name, const std::vector<std::string_view>& words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

}  // namespace

const RecordedChannel& findChannel(const Recording& recording, const std::string& name) {
  for (const bool exact : {true, false}) {
    const auto matches = [&](const RecordedChannel& channel) {
      return exact ? channel.name == name || channel.heading == name
                   : lowerCase(channel.name) == lowerCase(name) ||
                         lowerCase(channel.heading) == lowerCase(name);
    };
    const auto count = std::count_if(recording.channels.begin(), recording.channels.end(), matches);
    if (count == 1) {
      return *std::find_if(recording.channels.begin(), recording.channels.end(), matches);
    }
    if (count > 1) {
      throw InputError(fmt::format("{} columns are called {}; give the whole heading, or rename one", count,
                                   inQuotes(name)));
    }
  }
  const auto hasAlias = [&](const RecordedChannel& channel) {
    return std::any_of(channel.aliases.begin(), channel.aliases.end(),
                       [&](const std::string& alias) { return lowerCase(alias) == lowerCase(name); });
  };
  if (std::count_if(recording.channels.begin(), recording.channels.end(), hasAlias) == 1) {
    return *std::find_if(recording.channels.begin(), recording.channels.end(), hasAlias);
  }
  throw InputError(fmt::format("there is no channel {}. {}", inQuotes(name),
                               suggestion(name, namesOf(recording.channels))));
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
    addUnique(warnings, {describeUnreadable(channel) + "; counted as missing"});
  }
}

double factorOf(const RecordedChannel& channel, const ChannelChoice& choice, std::string_view siUnit) {
  try {
    const std::string& unit = choice.unit.empty() ? channel.unit : choice.unit;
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

std::optional<std::string> guessChannel(const Recording& recording, Quantity quantity, Motion motion) {
  const PerQuantity<std::vector<std::string_view>> words{
      {{{"pos", "angle", "theta"}, {"vel", "speed", "omega"}, {"torque", "tau", "effort", "force"}}}};
  std::optional<std::string> best;
  int bestScore = 0;
  for (const RecordedChannel& channel : recording.channels) {
    const std::string name = lowerCase(channel.name);
    const bool unitFits = isUnitOfKind(channel.unit, unitOf(quantity).on(motion));
    if (!channel.unit.empty() && !unitFits) {
      continue;
    }
    const int evidence = (unitFits ? 2 : 0) + (mentions(name, words[quantity]) ? 2 : 0);
    const int score = evidence - (mentions(name, {"ref", "cmd", "command", "des", "target"}) ? 1 : 0);
    if (score > bestScore) {
      bestScore = score;
      best = channel.name;
    }
  }
  return best;
}

}  // namespace twinbench

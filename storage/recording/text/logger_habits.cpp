#include "storage/recording/text/logger_habits.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/base/units.h"
#include "storage/recording/settings.h"

namespace twinbench {
namespace {

/// The tick in s, from "Timestep increments at 8kHz"; 0 if no line says so.
double tickIn(std::string_view preamble) {
  constexpr std::string_view words = "increments at";
  const std::size_t at = preamble.find(words);
  std::string_view rate = at == std::string_view::npos ? "" : preamble.substr(at + words.size());
  rate = trim(rate.substr(0, rate.find_first_of(",;\t\"\n")));
  const std::optional<double> number = takeNumber(rate);
  return number && *number > 0 && isUnitOfKind(rate, "Hz") ? 1 / (*number * conversionFactor(rate, "Hz"))
                                                           : 0.0;
}

/// Goes by the names of registers that no other logger has.
bool isMoteus(const Recording& recording) {
  constexpr std::ptrdiff_t minRegisters = 2;  // Heuristic: one such name may be chance.
  const auto isRegister = [](const RecordedChannel& channel) {
    const std::string name = lowerCase(channel.name);
    return name == "q_current" || name == "trajectory_complete" || name == "control_position" ||
           name == "abs_position" || name == "command_feedforward_torque" ||
           channel.name == "CONTROL_TORQUE" || channel.name == "CONTROL_VELOCITY";
  };
  return std::count_if(recording.channels.begin(), recording.channels.end(), isRegister) >= minRegisters;
}

}  // namespace

void noteLoggerHabits(Recording& recording, std::string_view preamble) {
  const Setting* increment = lookUpSetting(recording.settings, "Increment");
  if (increment != nullptr && increment->value > 0.0 && recording.channels.front().unit == "Sequence") {
    recording.channels.front().tick = increment->value.value_or(0);
  }
  const double tick = tickIn(preamble);
  const bool moteus = isMoteus(recording);
  for (RecordedChannel& channel : recording.channels) {
    const std::string name = lowerCase(channel.name);
    if (name.starts_with("timestep") && (channel.unit.empty() || channel.unit == "#")) {
      channel.tick = tick;
    }
    if (moteus && channel.unit.empty() && (name.ends_with("position") || name.ends_with("velocity"))) {
      channel.likelyUnit = name.ends_with("position") ? "rev" : "rev/s";
    }
  }
}

}  // namespace twinbench

#include "storage/recording/text/logger_habits.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/base/units.h"

namespace twinbench {
namespace {

/// The tick in s, from "Timestep increments at 8kHz"; 0 if no line says so.
double tickIn(const std::vector<std::string_view>& preamble) {
  constexpr std::string_view words = "increments at";
  for (const std::string_view cell : preamble) {
    if (const std::size_t at = cell.find(words); at != std::string_view::npos) {
      std::string_view rate = trim(cell.substr(at + words.size()));
      if (const auto number = takeNumber(rate); number && *number > 0 && isUnitOfKind(rate, "Hz")) {
        return 1 / (*number * conversionFactor(rate, "Hz"));
      }
    }
  }
  return 0.0;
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

void noteLoggerHabits(Recording& recording, const std::vector<std::string_view>& preamble) {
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

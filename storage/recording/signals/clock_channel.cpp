#include "storage/recording/signals/clock_channel.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr double hour = 3600.0;
constexpr double latestEpochSeconds = 1e11;

/// The change from one row that has a time to the next.
struct Step {
  std::size_t row;
  double size;
};

template <class Visit>
void forEachStep(const std::vector<double>& stamps, Visit visit) {
  double last = std::nan("");
  for (std::size_t row = 0; row < stamps.size(); ++row) {
    if (const double size = stamps[row] - last; !std::isnan(size)) {
      visit(Step{row, size});
    }
    last = std::isnan(stamps[row]) ? last : stamps[row];
  }
}

/// The median of the steps forward; 0 if there is none.
double usualStep(const std::vector<double>& stamps) {
  std::vector<double> sizes;
  sizes.reserve(stamps.size());
  forEachStep(stamps, [&](const Step& step) {
    if (step.size > 0) {
      sizes.push_back(step.size);
    }
  });
  if (sizes.empty()) {
    return 0.0;
  }
  const auto median = sizes.begin() + (std::ssize(sizes) - 1) / 2;
  std::nth_element(sizes.begin(), median, sizes.end());
  return *median;
}

/// The unit that makes `first` a date from 2001 to 2099, with samples between 1 µs and 10 s apart. The step
/// tells milliseconds since 1970 from nanoseconds since the computer started, which are as large.
std::optional<std::string> epochUnit(double first, double step) {
  for (const auto& [unit, seconds] : {std::pair{"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}}) {
    if (first * seconds >= 1e9 && first * seconds < 4.1e9 && step * seconds >= 1e-6 && step * seconds <= 10) {
      return unit;
    }
  }
  return std::nullopt;
}

/// Spreadsheets count days from 1900, and MATLAB from the year 0. Returns whose dates these are, if any.
const char* datesIn(const RecordedChannel& channel, double first, double step) {
  const bool ofMatlab = first > 730'486 && first < 767'011;
  const std::string name = lowerCase(channel.name);
  const bool isDated = name.find("date") != std::string::npos && name.find("update") == std::string::npos;
  if (((first > 36'526 && first < 73'051) || ofMatlab) && (isDated || (step > 0 && step < 2e-5))) {
    return ofMatlab ? "MATLAB's" : "a spreadsheet's";
  }
  return nullptr;
}

/// For a channel that states no unit: gives `choice` the one that its values show, if that is not seconds.
void inferUnit(const RecordedChannel& channel, double step, bool named, ChannelChoice& choice,
               Warnings& warnings) {
  const auto first = std::find_if(channel.values.begin(), channel.values.end(),
                                  [](double value) { return !std::isnan(value); });
  if (first == channel.values.end()) {
    return;
  }
  if (const char* whose = datesIn(channel, *first, step)) {
    choice.scale = 24 * hour;
    warnings.push_back(Finding::note("unit-inferred", "",
                                     fmt::format("channel {} states no unit; going by its size it counts "
                                                 "days, as {} dates do. If not, give its `unit`",
                                                 inQuotes(channel.name), whose)));
  }
  if (*first <= latestEpochSeconds) {
    return;
  }
  if (const auto unit = epochUnit(*first, step)) {
    choice.unit = *unit;
    warnings.push_back(Finding::note(
        "unit-inferred", "",
        fmt::format(
            "channel {} states no unit; going by its size it counts {} since 1970. If not, give its `unit`",
            inQuotes(channel.name), *unit)));
    return;
  }
  const std::string fault = fmt::format(
      "channel {0} starts at {1:.3g}, which cannot be seconds. Give its unit, as in time = {{ channel = {0}, "
      "unit = \"ns\" }}",
      inQuotes(channel.name), *first);
  if (!named) {
    throw InputError(fault);
  }
  warnings.push_back(Finding::error("implausible-unit", "", fault));
}

/// A clock that goes round, in the channel's own unit.
struct Cycle {
  double period;
  std::string_view event;
};

std::vector<Cycle> cyclesOf(const RecordedChannel& channel) {
  if (channel.clockForm == ClockForm::WithinHour) {
    return {{hour, "passes the full hour"}};
  }
  if (channel.clockForm == ClockForm::WithinDay) {
    return {{24 * hour, "passes midnight"}};
  }
  if (channel.clockForm != ClockForm::None) {
    return {};
  }
  constexpr std::string_view wraps32 = "wraps as a 32-bit counter does";
  return {{0x1p16, "wraps as a 16-bit counter does"},
          {0x1p24, "wraps as a 24-bit counter does"},
          {0x1p32, wraps32},
          {0x1p32 * 1e-3, wraps32},  // Microseconds that the logger printed as ms or s.
          {0x1p32 * 1e-6, wraps32}};
}

/// 1 if the clock wrapped in this step, -1 if a straggler from before a wrap came, and otherwise 0. A wrap
/// leaves about an ordinary step, whereas a restart comes at any reading.
int turnsIn(const Step& step, double period, double usual) {
  const int turns = step.size < 0 ? 1 : -1;
  const double left = step.size + turns * period;
  const double leeway = std::clamp(5 * usual, period / 1000, period / 20);
  const bool ordinary = std::abs(left) <= leeway || std::abs(left - usual) <= usual / 10;
  return std::abs(step.size) > period / 2 && ordinary ? turns : 0;
}

/// Returns whether it changed `stamps`.
bool unwrap(std::vector<double>& stamps, const Cycle& cycle, double usual, const Recording& recording,
            Warnings& warnings) {
  std::vector<Step> wraps;
  forEachStep(stamps, [&](const Step& step) {
    if (const int turns = turnsIn(step, cycle.period, usual); turns != 0) {
      wraps.push_back({step.row, turns * cycle.period});
    }
  });
  if (wraps.empty() || wraps.front().size < 0) {
    return false;
  }
  double added = 0.0;
  auto next = wraps.begin();
  for (std::size_t row = 0; row < stamps.size(); ++row) {
    if (next != wraps.end() && next->row == row) {
      added += (next++)->size;
    }
    stamps[row] += added;
  }
  const long turns = std::lround(added / cycle.period);
  warnings.push_back(Finding::note(
      "clock-repaired", "",
      fmt::format("{}: the time {}{}, so it was counted on", recording.placeOf(wraps.front().row),
                  cycle.event, turns > 1 ? fmt::format(" ({} times in all)", turns) : "")));
  return true;
}

/// Summer time begins and ends on a full hour at night. A step of just one hour there is no pause.
void undoSummerTime(std::vector<double>& stamps, const RecordedChannel& channel, double usual,
                    const Recording& recording, Warnings& warnings) {
  std::vector<Step> changes;
  forEachStep(stamps, [&](const Step& step) {
    const double left = step.size - std::copysign(hour, step.size);
    const double ofDay = std::fmod(channel.values[step.row], 24 * hour);
    if (usual < hour / 10 && std::abs(step.size) > hour / 2 && left >= 0 && left <= 2 * usual &&
        ofDay < 5 * hour && std::fmod(ofDay, hour) <= left + 1e-6) {
      changes.push_back({step.row, std::copysign(hour, step.size)});
    }
  });
  for (const auto& [row, size] : changes) {
    for (double& stamp : std::span(stamps).subspan(row)) {
      stamp -= size;
    }
    warnings.push_back(Finding::note(
        "clock-repaired", "",
        fmt::format(
            "{}: the time jumps by an hour, as when summer time {}, so that hour was undone. To keep it, "
            "give the time `unwrap = false`",
            recording.placeOf(row), size > 0 ? "begins" : "ends")));
  }
}

}  // namespace

ClockReading readClock(const Recording& recording, ChannelChoice choice, bool named, Warnings& warnings) {
  const RecordedChannel& channel = findChannel(recording, choice.channel);
  checkValues(channel, warnings);
  std::vector<double> stamps = channel.sinceFirst.empty() ? channel.values : channel.sinceFirst;
  const double usual = usualStep(stamps);
  if (choice.unit.empty() && channel.tick > 0 && (choice.scale == 1 || !channel.unit.empty())) {
    choice.unit = "s";
    choice.scale = choice.scale == 1 ? channel.tick : choice.scale;
  } else if (choice.unit.empty() && channel.unit.empty() && choice.scale == 1) {
    inferUnit(channel, usual, named, choice, warnings);
  }
  // A counter's readings span less than its period.
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  for (const double value : channel.values) {
    lowest = std::min(lowest, value);  // With NaN second, these keep the first.
    highest = std::max(highest, value);
  }
  const bool mayUnwrap = choice.unwrap.value_or(true);
  for (const Cycle& cycle : mayUnwrap ? cyclesOf(channel) : std::vector<Cycle>()) {
    const bool fits = highest - lowest <= cycle.period && highest <= 2 * cycle.period;
    if (fits && unwrap(stamps, cycle, usual, recording, warnings)) {
      break;
    }
  }
  if (mayUnwrap && (channel.clockForm == ClockForm::WithinDay || channel.clockForm == ClockForm::LocalDate)) {
    undoSummerTime(stamps, channel, usual, recording, warnings);
  }
  const double factor = factorOf(channel, choice, "s");
  for (double& stamp : stamps) {
    stamp = stamp * factor + choice.offset;
  }
  return {std::move(stamps), channel.lead * factor};
}

}  // namespace twinbench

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

constexpr double hour = 3600.0;  // s
/// About 3000 years. A clock that starts above this counts something finer than seconds.
constexpr double maxPlausibleSeconds = 1e11;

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
    if (!std::isnan(stamps[row])) {
      last = stamps[row];
    }
  }
}

/// The median of the steps forward; 0 if there is none.
double medianStepOf(const std::vector<double>& stamps) {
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
  constexpr double minDate = 1e9;    // s since 1970
  constexpr double maxDate = 4.1e9;  // s since 1970
  constexpr double minStep = 1e-6;   // s
  constexpr double maxStep = 10;     // s
  for (const auto& [unit, seconds] : {std::pair{"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}}) {
    if (first * seconds >= minDate && first * seconds < maxDate && step * seconds >= minStep &&
        step * seconds <= maxStep) {
      return unit;
    }
  }
  return std::nullopt;
}

/// Spreadsheets count days from 1900, and MATLAB from the year 0. The channel is such a count if it starts
/// from 2000 to 2099, and is called a date or has tiny steps. Returns whose count it is, or null.
const char* dayCountOrigin(const RecordedChannel& channel, double first, double step) {
  constexpr double spreadsheet2000 = 36'526;  // Days, on 1 January.
  constexpr double spreadsheet2100 = 73'051;
  constexpr double matlab2000 = 730'486;
  constexpr double matlab2100 = 767'011;
  constexpr double maxStep = 2e-5;  // 1.7 s as days; as seconds it would be an unlikely 50 kHz.
  const bool isSpreadsheetDate = first > spreadsheet2000 && first < spreadsheet2100;
  const bool isMatlabDate = first > matlab2000 && first < matlab2100;
  const std::string name = lowerCase(channel.name);
  const bool isDated = name.find("date") != std::string::npos && name.find("update") == std::string::npos;
  if ((isSpreadsheetDate || isMatlabDate) && (isDated || (step > 0 && step < maxStep))) {
    return isMatlabDate ? "MATLAB's" : "a spreadsheet's";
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
  if (const char* origin = dayCountOrigin(channel, *first, step)) {
    choice.scale = 24 * hour;
    warnings.push_back(Finding::note("unit-inferred", "",
                                     fmt::format("channel {} states no unit; going by its size it counts "
                                                 "days, as {} dates do. If not, give its `unit`",
                                                 inQuotes(channel.name), origin)));
  }
  if (*first <= maxPlausibleSeconds) {
    constexpr std::size_t minRows = 20;  // A few rows may be waypoints.
    if (const std::string unit = likelyTimeUnit(step); !unit.empty() && channel.values.size() >= minRows) {
      warnings.push_back(Finding::warning(
          "uncertain-scale", "",
          fmt::format(
              "channel {} states no unit, so its samples are taken as {:.4g} s apart. If it counts {}, "
              "write time = {{ unit = \"{}\" }}",
              inQuotes(channel.name), step, unit, unit)));
    }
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

/// A period at which a clock may wrap, in the channel's own unit, and the words for that in a note.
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

/// 1 if the clock wrapped in this step, -1 if a late sample from before a wrap came, and otherwise 0.
/// A wrap is a step of more than half the period whose remainder, step ± period, is about an ordinary step.
/// A restart comes at any reading, and so leaves a large remainder.
int wrapsIn(const Step& step, double period, double medianStep) {
  // Heuristic. The remainder may be 5 median steps, as a few samples may be lost, but that tolerance is kept
  // between 0.1 % and 5 % of the period. A slow clock also passes within 10 % of its median step.
  constexpr double toleranceSteps = 5;
  constexpr double minToleranceDivisor = 1000;
  constexpr double maxToleranceDivisor = 20;
  constexpr double jitterDivisor = 10;
  const int direction = step.size < 0 ? 1 : -1;
  const double remainder = step.size + direction * period;
  const double tolerance =
      std::clamp(toleranceSteps * medianStep, period / minToleranceDivisor, period / maxToleranceDivisor);
  const bool isOrdinary =
      std::abs(remainder) <= tolerance || std::abs(remainder - medianStep) <= medianStep / jitterDivisor;
  return std::abs(step.size) > period / 2 && isOrdinary ? direction : 0;
}

/// Adds a period at each wrap, unless the first is backwards. Returns whether it changed `stamps`.
bool unwrap(std::vector<double>& stamps, const Cycle& cycle, double medianStep, const Recording& recording,
            Warnings& warnings) {
  std::vector<Step> wraps;
  forEachStep(stamps, [&](const Step& step) {
    if (const int count = wrapsIn(step, cycle.period, medianStep); count != 0) {
      wraps.push_back({step.row, count * cycle.period});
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
  const long count = std::lround(added / cycle.period);
  warnings.push_back(Finding::note(
      "clock-repaired", "",
      fmt::format("{}: the time {}{}, so it was unwrapped", recording.placeOf(wraps.front().row), cycle.event,
                  count > 1 ? fmt::format(" ({} times in all)", count) : "")));
  return true;
}

/// A period fits if the readings span no more than it, and none is above two periods (heuristic).
void unwrapAtFirstPeriodThatFits(std::vector<double>& stamps, const RecordedChannel& channel,
                                 double medianStep, const Recording& recording, Warnings& warnings) {
  constexpr double maxPeriods = 2;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  for (const double value : channel.values) {
    lowest = std::min(lowest, value);  // With NaN second, min and max keep the first.
    highest = std::max(highest, value);
  }
  for (const Cycle& cycle : cyclesOf(channel)) {
    const bool fits = highest - lowest <= cycle.period && highest <= maxPeriods * cycle.period;
    if (fits && unwrap(stamps, cycle, medianStep, recording, warnings)) {
      return;
    }
  }
}

/// Summer time begins and ends on a full hour at night, so a step of ±1 hour plus an ordinary step that
/// passes such an hour is no pause in the recording.
void undoSummerTime(std::vector<double>& stamps, const RecordedChannel& channel, double medianStep,
                    const Recording& recording, Warnings& warnings) {
  // Heuristic.
  constexpr double maxMedianStep = hour / 10;  // s; in a slower log, an hour may be a few lost samples.
  constexpr double maxRemainderSteps = 2;      // Median steps, which allows for jitter.
  constexpr double endOfNight = 5 * hour;      // s after midnight.
  constexpr double timeMargin = 1e-6;          // s, for rounding.
  std::vector<Step> changes;
  forEachStep(stamps, [&](const Step& step) {
    const double remainder = step.size - std::copysign(hour, step.size);
    const double timeOfDay = std::fmod(channel.values[step.row], 24 * hour);
    const bool jumpsOneHour =
        std::abs(step.size) > hour / 2 && remainder >= 0 && remainder <= maxRemainderSteps * medianStep;
    const bool passesNightHour =
        timeOfDay < endOfNight && std::fmod(timeOfDay, hour) <= remainder + timeMargin;
    if (medianStep < maxMedianStep && jumpsOneHour && passesNightHour) {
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

std::string likelyTimeUnit(double step) {
  constexpr double maxSeconds = 1.5;  // Heuristic, as are the bounds that make 5 Hz the slowest of each unit.
  if (step <= maxSeconds) {
    return {};
  }
  if (step <= 200) {
    return "ms";
  }
  return step <= 2e5 ? "us" : "ns";
}

std::string likelyTimeUnit(const RecordedChannel& channel) {
  const bool isOpen = channel.unit.empty() && channel.tick == 0;
  const auto first = std::ranges::find_if(channel.values, [](double value) { return !std::isnan(value); });
  const double step =
      isOpen ? medianStepOf(channel.sinceFirst.empty() ? channel.values : channel.sinceFirst) : 0.0;
  return step > 0 ? epochUnit(*first, step).value_or(likelyTimeUnit(step)) : "";
}

ClockReading readClock(const Recording& recording, ChannelChoice choice, bool named, Warnings& warnings) {
  const RecordedChannel& channel = findChannel(recording, choice.channel);
  checkValues(channel, warnings);
  std::vector<double> stamps = channel.sinceFirst.empty() ? channel.values : channel.sinceFirst;
  const double medianStep = medianStepOf(stamps);
  if (choice.unit.empty() && channel.tick > 0 && (choice.scale == 1 || !channel.unit.empty())) {
    choice.unit = "s";
    if (choice.scale == 1) {
      choice.scale = channel.tick;
    }
  } else if (choice.unit.empty() && channel.unit.empty() && choice.scale == 1) {
    inferUnit(channel, medianStep, named, choice, warnings);
  }
  if (choice.unwrap.value_or(true)) {
    unwrapAtFirstPeriodThatFits(stamps, channel, medianStep, recording, warnings);
    if (channel.clockForm == ClockForm::WithinDay || channel.clockForm == ClockForm::LocalDate) {
      undoSummerTime(stamps, channel, medianStep, recording, warnings);
    }
  }
  const double factor = factorOf(channel, choice, "s", warnings);
  for (double& stamp : stamps) {
    stamp = stamp * factor + choice.offset;
  }
  return {std::move(stamps), channel.lead * factor};
}

}  // namespace twinbench

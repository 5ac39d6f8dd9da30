#include "storage/recording/signals/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "storage/recording/signals/clock_channel.h"
#include "storage/recording/signals/row_order.h"

namespace twinbench {
namespace {

/// How clearly a channel's name and unit say that it is the time, from 0 (not at all) to 6. Only the order of
/// the ranks matters.
int timeRank(const RecordedChannel& channel) {
  std::string name = lowerCase(channel.name);
  for (const std::string& suffix : {lowerCase(channel.unit), std::string("s"), std::string("sec")}) {
    if (!suffix.empty() && (name.ends_with("_" + suffix) || name.ends_with(" " + suffix))) {
      name.resize(name.size() - suffix.size() - 1);
    }
  }
  if (!channel.unit.empty() && isUnit(channel.unit) && !isUnitOfKind(channel.unit, "s")) {
    return 0;  // "T [N*m]" is a torque.
  }
  if (name == "time") {
    return 6;
  }
  if (name == "t" || name == "timestamp" || name == "seconds" || name == "secs" || name == "elapsed") {
    return 5;
  }
  if (name == "__time") {
    return 4;  // PlotJuggler's own, beside any that the messages have.
  }
  if (name.find("time") != std::string::npos) {
    return 3;
  }
  if (channel.clockForm != ClockForm::None) {
    return 1;
  }
  return isUnitOfKind(channel.unit, "s") ? 2 : 0;
}

/// The last value minus the first, if at least 90 % of the steps go forwards; otherwise 0. The other 10 %
/// allow for repeated and late samples (heuristic).
double spanIfRising(const RecordedChannel& channel) {
  const std::vector<double> values = Series{channel.values, channel.values}.withoutMissing().value;
  std::size_t forwards = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] > values[i - 1]) {
      ++forwards;
    }
  }
  constexpr std::size_t minRisingPercent = 90;
  return forwards > 0 && 100 * forwards >= minRisingPercent * (values.size() - 1)
             ? values.back() - values.front()
             : 0.0;
}

/// A capital T is as often a torque or a temperature, so it gives way to a rising channel that is called t
/// or is in seconds.
bool isOutrankedCapitalT(const RecordedChannel& channel, const Recording& recording) {
  return channel.name == "T" && channel.unit.empty() &&
         std::any_of(recording.channels.begin(), recording.channels.end(), [](const RecordedChannel& other) {
           return (other.name == "t" || isUnitOfKind(other.unit, "s")) && spanIfRising(other) > 0;
         });
}

/// Tables that were put side by side each have their own time, which nothing else would show.
void warnOfSecondClock(const Recording& recording, const RecordedChannel& time, Warnings& warnings) {
  constexpr double spanTolerance = 0.05;  // Relative, heuristic. Spans that agree so well are one clock's.
  for (const RecordedChannel& other : recording.channels) {
    const bool mayBeClock = &other != &time && other.name != "T" && other.unit == time.unit &&
                            (timeRank(other) > 0 || isNumberedTime(other.name));
    if (const double span = mayBeClock ? spanIfRising(other) : 0.0;
        span > 0 && std::abs(spanIfRising(time) / span - 1) > spanTolerance) {
      warnings.push_back(Finding::warning(
          "second-clock", "",
          fmt::format("channel {} looks like a second clock, but every channel is put on {}. For those that "
                      "are on it, name it as the `time`",
                      inQuotes(other.name), inQuotes(time.name))));
      return;
    }
  }
}

ClockReading clockOf(const Recording& recording, const RecordingClock& clock, Warnings& warnings) {
  if (clock.rate) {
    std::vector<double> stamps(recording.rows());
    for (std::size_t row = 0; row < stamps.size(); ++row) {
      stamps[row] = static_cast<double>(row) / *clock.rate;
    }
    return {std::move(stamps)};
  }
  if (clock.time) {
    return readClock(recording, *clock.time, true, warnings);
  }
  const RecordedChannel* detected = detectTimeChannel(recording);
  if (detected == nullptr) {
    throw InputError(
        "no channel is clearly the time. Name one with `time`, or give the sampling `rate` in Hz. " +
        (recording.name.empty()
             ? ""
             : fmt::format("No clock has {} samples, as {} has. ", recording.rows(), recording.name)) +
        suggestion("", namesOf(recording.channels)));
  }
  warnOfSecondClock(recording, *detected, warnings);
  return readClock(recording, {.channel = detected->heading.empty() ? detected->name : detected->heading},
                   false, warnings);
}

/// Keeps the rows of one run, or refuses a clock that starts again if none is picked.
void pickRun(const RecordingClock& clock, std::vector<std::size_t>& rows, const std::vector<double>& stamps,
             const Recording& recording, Warnings& warnings) {
  const int run = clock.run;
  std::vector<std::size_t> bounds = restartsIn(rows, stamps, run != 0 || !clock.sortsShortRuns);
  const std::size_t runs = bounds.size() + 1;
  if (run == 0 && runs > 1) {
    const std::size_t row = rows[bounds.front()];
    throw InputError(fmt::format(
        "{}: the time goes back from {:g} s to {:g} s, as when a clock restarts or wraps. Split the file "
        "there, or give the sampling `rate`. Or take it as {} runs, and pick one with `run`",
        recording.placeOf(row), stamps[rows[bounds.front() - 1]], stamps[row], runs));
  }
  if (run < 0 || static_cast<std::size_t>(run) > runs) {
    throw InputError(fmt::format("there is no run {}: the clock {}", run,
                                 runs == 1 ? "never restarts" : fmt::format("makes {} runs", runs)));
  }
  if (runs > 1) {
    bounds.insert(bounds.begin(), 0);
    bounds.push_back(rows.size());
    rows.resize(bounds[run]);
    rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(bounds[run - 1]));
    warnings.push_back(Finding::note(
        "left-out", "",
        fmt::format("{} to {}: run {} of {} is used, and the rest is left out",
                    recording.placeOf(rows.front()), recording.placeOf(rows.back()), run, runs)));
  }
}

}  // namespace

bool isNumberedTime(std::string_view name) {
  return name.size() > 1 && name[0] == 't' && name.find_first_of("_{0123456789") == 1;
}

const RecordedChannel* detectTimeChannel(const Recording& recording) {
  if (recording.clock) {
    return &recording.channels.at(*recording.clock);
  }
  const RecordedChannel* best = nullptr;
  int bestRank = 0;
  for (const RecordedChannel& channel : recording.channels) {
    if (const int rank = isOutrankedCapitalT(channel, recording) ? 0 : timeRank(channel); rank >= bestRank) {
      best = rank > bestRank ? &channel : nullptr;
      bestRank = rank;
    }
  }
  return best;
}

int countRuns(const Recording& recording, const RecordingClock& clock) {
  try {
    Warnings ignored;
    const std::vector<double> stamps = clockOf(recording, clock, ignored).seconds;
    return static_cast<int>(restartsIn(timedRows(recording, stamps, ignored), stamps).size()) + 1;
  } catch (const InputError&) {
    return 1;
  }
}

Timeline Timeline::of(const Recording& recording, const RecordingClock& clock, Warnings& warnings) {
  const auto [stamps, lead] = clockOf(recording, clock, warnings);
  Timeline timeline{.rows = timedRows(recording, stamps, warnings)};
  pickRun(clock, timeline.rows, stamps, recording, warnings);
  putInOrder(timeline.rows, stamps, recording, warnings);
  const double start = clock.shift + (clock.run > 1 ? 0.0 : lead);
  timeline.time.reserve(timeline.rows.size());
  for (const std::size_t row : timeline.rows) {
    timeline.time.push_back(stamps[row] - stamps[timeline.rows.front()] + start);
  }
  return timeline;
}

Series Timeline::arrange(const std::vector<double>& values) const {
  Series series{.time = time};
  series.value.reserve(rows.size());
  for (const std::size_t row : rows) {
    series.value.push_back(values[row]);
  }
  return series;
}

}  // namespace twinbench

#include "storage/recording/signals/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "storage/recording/signals/clock_channel.h"
#include "storage/recording/signals/row_order.h"

namespace twinbench {
namespace {

/// How clearly a channel's name and unit say that it is the time, from 0 (not at all) to 7. Only the order of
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
    return 7;
  }
  if (name == "t" || name == "timestamp" || name == "seconds" || name == "secs" || name == "elapsed") {
    return 6;
  }
  const bool isInSeconds = isUnitOfKind(channel.unit, "s");
  // PlotJuggler's own, beside any that the messages have; and "timeMs" or "time (host)", beside "loop time".
  if (name == "__time" || (isInSeconds && name == "time" + lowerCase(channel.unit)) ||
      name.starts_with("time (") || name.starts_with("timestamp (")) {
    return 5;
  }
  if (name.find("time") != std::string::npos) {
    return 4;
  }
  if (channel.clockForm != ClockForm::None) {
    return 2;
  }
  if (channel.isUnitImplied) {
    return isInSeconds ? 1 : 0;
  }
  return isInSeconds || channel.tick > 0 ? 3 : 0;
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
    if (const double span =
            &other != &time && other.unit == time.unit && mayBeClock(other) ? spanIfRising(other) : 0.0;
        span > 0 && std::abs(spanIfRising(time) / span - 1) > spanTolerance) {
      warnings.push_back(Finding::warning(
          "second-clock", "",
          fmt::format("channel {} looks like a second clock, but every channel is put on {}. For those that "
                      "are on it, name it as the `time`, or list both as the recording's `clocks`",
                      inQuotes(other.name), inQuotes(time.name))));
      return;
    }
  }
}

ClockReading clockOf(const Recording& recording, const RecordingClock& clock, const std::vector<bool>& passes,
                     Warnings& warnings) {
  if (clock.rate) {
    std::vector<double> stamps(recording.rows());
    for (std::size_t row = 0, count = 0; row < stamps.size(); count += passes[row++] ? 1 : 0) {
      stamps[row] = static_cast<double>(count) / *clock.rate;
    }
    return {std::move(stamps)};
  }
  if (clock.time && !clock.time->channel.empty()) {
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
  ChannelChoice choice = clock.time.value_or(ChannelChoice());
  choice.channel = uniqueNameOf(recording, *detected);
  return readClock(recording, choice, false, warnings);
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

bool mayBeClock(const RecordedChannel& channel) {
  return channel.name != "T" &&
         (timeRank(channel) > 0 || isNumberedTime(channel.name) || channel.name.ends_with("_t"));
}

const RecordedChannel* timeChannelOf(const Recording& recording, const RecordingClock& clock) {
  return clock.time && !clock.time->channel.empty() ? &findChannel(recording, clock.time->channel)
                                                    : detectTimeChannel(recording);
}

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
    const std::vector<bool> passes = rowsWhere(recording, clock.where);
    const std::vector<double> stamps = clockOf(recording, clock, passes, ignored).seconds;
    return static_cast<int>(restartsIn(timedRows(recording, stamps, passes, ignored), stamps).size()) + 1;
  } catch (const InputError&) {
    return 1;
  }
}

Timeline Timeline::of(const Recording& recording, const RecordingClock& clock, Warnings& warnings) {
  const std::vector<bool> passes = rowsWhere(recording, clock.where);
  const auto [stamps, lead] = clockOf(recording, clock, passes, warnings);
  Timeline timeline{.rows = timedRows(recording, stamps, passes, warnings)};
  pickRun(clock, timeline.rows, stamps, recording, warnings);
  putInOrder(timeline.rows, stamps, recording, warnings);
  double start = clock.shift + (clock.run > 1 ? 0.0 : lead);
  // Motors that take turns share the table's time zero. One whose rows come after the others' has its own.
  constexpr std::size_t maxTurns = 64;
  const auto first = std::ranges::find_if(stamps, [](double stamp) { return std::isfinite(stamp); });
  if (!clock.where.empty() && clock.run <= 1 && timeline.rows.size() > 1 &&
      timeline.rows.front() < maxTurns && timeline.rows[1] > timeline.rows[0] + 1) {
    start += std::max(stamps[timeline.rows.front()] - *first, 0.0);
  }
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

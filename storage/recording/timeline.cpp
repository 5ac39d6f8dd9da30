#include "storage/recording/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "storage/recording/clock_channel.h"

namespace twinbench {
namespace {

/// So many rows that climb again after a step back are a new run, and not stragglers.
constexpr std::ptrdiff_t restartRows = 8;

int timeLikeness(const RecordedChannel& channel) {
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
    return 5;
  }
  if (name == "t" || name == "timestamp" || name == "seconds" || name == "secs" || name == "elapsed") {
    return 4;
  }
  if (name.find("time") != std::string::npos) {
    return 3;
  }
  if (channel.clockForm != ClockForm::None) {
    return 1;
  }
  return isUnitOfKind(channel.unit, "s") ? 2 : 0;
}

std::vector<double> stampsOf(const Recording& recording, const RecordingClock& clock, Warnings& warnings) {
  if (clock.rate) {
    std::vector<double> stamps(recording.rows());
    for (std::size_t row = 0; row < stamps.size(); ++row) {
      stamps[row] = static_cast<double>(row) / *clock.rate;
    }
    return stamps;
  }
  if (clock.time) {
    return secondsOf(recording, *clock.time, true, warnings);
  }
  const RecordedChannel* detected = detectTimeChannel(recording);
  if (detected == nullptr) {
    throw InputError(
        "no channel is clearly the time. Name one with `time`, or give the sampling `rate` in Hz. " +
        suggestion("", namesOf(recording.channels)));
  }
  return secondsOf(recording, {.channel = detected->heading.empty() ? detected->name : detected->heading},
                   false, warnings);
}

/// How long the recording would be if every row came one usual step after the last.
double usualLength(const std::vector<std::size_t>& rows, const std::vector<double>& stamps) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (const double step = std::abs(stamps[rows[i]] - stamps[rows[i - 1]]); step > 0) {
      steps.push_back(step);
    }
  }
  const auto median = steps.begin() + static_cast<std::ptrdiff_t>(steps.size() - 1) / 2;
  std::nth_element(steps.begin(), median, steps.end());
  return *median * static_cast<double>(rows.size());
}

/// Sorts rows that are out of order, and refuses a clock that starts again.
void putInOrder(std::vector<std::size_t>& rows, const std::vector<double>& stamps, const Recording& recording,
                Warnings& warnings) {
  const auto earlier = [&](std::size_t left, std::size_t right) { return stamps[left] < stamps[right]; };
  const auto firstBack = std::is_sorted_until(rows.begin(), rows.end(), earlier);
  if (firstBack == rows.end()) {
    return;
  }
  const double length = usualLength(rows, stamps);
  for (auto back = firstBack; back != rows.end();) {
    const auto nextBack = std::is_sorted_until(back, rows.end(), earlier);
    const auto caughtUp = std::upper_bound(back, nextBack, *(back - 1), earlier);
    if (caughtUp - back >= restartRows || stamps[*(back - 1)] - stamps[*back] > 2 * length) {
      throw InputError(fmt::format(
          "line {}: the time goes back from {:g} s to {:g} s, as when a clock restarts or wraps. Split the "
          "file there, or give the sampling `rate`",
          recording.lines[*back], stamps[*(back - 1)], stamps[*back]));
    }
    back = nextBack;
  }
  warnings.push_back(
      fmt::format("line {}: the time goes backwards, so the rows were sorted", recording.lines[*firstBack]));
  std::stable_sort(rows.begin(), rows.end(), earlier);
}

}  // namespace

const RecordedChannel* detectTimeChannel(const Recording& recording) {
  const RecordedChannel* best = nullptr;
  int bestLikeness = 0;
  for (const RecordedChannel& channel : recording.channels) {
    if (const int likeness = timeLikeness(channel); likeness >= bestLikeness) {
      best = likeness > bestLikeness ? &channel : nullptr;
      bestLikeness = likeness;
    }
  }
  return best;
}

Timeline Timeline::of(const Recording& recording, const RecordingClock& clock, Warnings& warnings) {
  const std::vector<double> stamps = stampsOf(recording, clock, warnings);
  Timeline timeline;
  for (std::size_t row = 0; row < stamps.size(); ++row) {
    if (!std::isnan(stamps[row])) {
      timeline.rows.push_back(row);
    }
  }
  if (timeline.rows.size() < stamps.size()) {
    const auto first =
        std::find_if(stamps.begin(), stamps.end(), [](double stamp) { return std::isnan(stamp); });
    warnings.push_back(fmt::format("line {}: the row has no time, so it is left out ({} in all)",
                                   recording.lines[first - stamps.begin()],
                                   stamps.size() - timeline.rows.size()));
  }
  putInOrder(timeline.rows, stamps, recording, warnings);
  timeline.time.reserve(timeline.rows.size());
  for (const std::size_t row : timeline.rows) {
    timeline.time.push_back(stamps[row] - stamps[timeline.rows.front()] + clock.shift);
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

#include "storage/recording/recorded_signals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "core/base/text.h"
#include "storage/recording/parts.h"
#include "storage/recording/unwrapping.h"

namespace twinbench {
namespace {

/// A turn in the file's values. A scale may turn counts into an angle, or a motor's angle into the joint's,
/// so the turn may be one after it or one before it.
double turnOf(const ChannelChoice& choice, double factor, const std::vector<double>& values) {
  if (choice.turn > 0) {
    return choice.turn;
  }
  const double scaled = 2 * std::numbers::pi / std::abs(factor);
  const double unscaled = scaled * std::abs(choice.scale);
  return fillsOneTurn(values, unscaled) && !fillsOneTurn(values, scaled) ? unscaled : scaled;
}

/// Unwraps `values` if the choice asks for that, and otherwise says if it should.
void handleWraps(std::vector<double>& values, const ChannelChoice& choice, double factor,
                 const std::function<void(const std::vector<std::size_t>&, std::string_view)>& report) {
  const double turn = turnOf(choice, factor, values);
  if (!choice.unwrap) {
    if (fillsOneTurn(values, turn)) {
      report(findJumps(values, turn).wraps, "seems to wrap. If it does, give it `unwrap = true`");
    }
    return;
  }
  const Jumps jumps = findJumps(values, turn);
  unwrapAt(values, turn, jumps.wraps);
  report(jumps.wraps, "wraps, so it was counted on");
  report(jumps.moves, "jumps by more than half a turn, but not as a wrap does, so that was kept");
}

}  // namespace

RecordingClock clockWithin(const Recording& recording, const Recording& part, RecordingClock clock) {
  if (clock.time && lookUpChannel(part, clock.time->channel) == nullptr) {
    const auto hasIt = [&](const Recording& other) {
      return lookUpChannel(other, clock.time->channel) != nullptr;
    };
    if (std::none_of(recording.parts.begin(), recording.parts.end(), hasIt)) {
      findChannel(recording, clock.time->channel);  // Throws, with a suggestion.
    }
    clock.time.reset();
  }
  return clock;
}

RecordedSignals::RecordedSignals(const Recording& recording, RecordingClock clock, Warnings& warnings)
    : recording_(recording), clock_(std::move(clock)), warnings_(warnings) {
  if (recording.parts.empty()) {
    timelineOf(recording);
  }
}

const Timeline& RecordedSignals::timelineOf(const Recording& part) {
  if (const auto known = timelines_.find(&part); known != timelines_.end()) {
    return known->second;
  }
  const RecordingClock own = clockWithin(recording_, part, clock_);
  Timeline timeline = Timeline::of(part, own, warnings_);
  if (clock_.time && !own.time && !own.rate) {
    warnings_.push_back(fmt::format("{} is not sampled with {}, so it keeps its own clock, {}",
                                    inQuotes(part.name), inQuotes(clock_.time->channel),
                                    inQuotes(detectTimeChannel(part)->name)));
  }
  return timelines_[&part] = std::move(timeline);
}

Series RecordedSignals::read(const ChannelChoice& choice, std::string_view siUnit) {
  const RecordedChannel& channel = findChannel(recording_, choice.channel);
  const Recording& part = partWith(recording_, channel);
  const Timeline& timeline = timelineOf(part);
  checkValues(channel, warnings_);
  const double factor = factorOf(channel, choice, siUnit);
  if (!channel.likelyUnit.empty() && choice.unit.empty() && choice.scale == 1 &&
      isUnitOfKind(channel.likelyUnit, siUnit)) {
    addUnique(warnings_, {describeLikelyUnit(channel)});
  }
  Series series = timeline.arrange(channel.values);
  if (choice.unwrap || siUnit == "rad") {
    handleWraps(
        series.value, choice, factor, [&](const std::vector<std::size_t>& at, std::string_view event) {
          if (!at.empty()) {
            warnings_.push_back(fmt::format("{}{}: channel {} {}", part.placeOf(timeline.rows[at.front()]),
                                            at.size() > 1 ? fmt::format(" and {} more", at.size() - 1) : "",
                                            inQuotes(channel.name), event));
          }
        });
  }
  for (double& value : series.value) {
    value = value * factor + choice.offset;
  }
  return series;
}

double RecordedSignals::end() const {
  double end = -HUGE_VAL;
  for (const auto& entry : timelines_) {
    end = std::max(end, entry.second.time.back());
  }
  return end;
}

}  // namespace twinbench

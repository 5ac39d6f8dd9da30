#pragma once

#include <vector>

#include "storage/recording/signals/channel_choice.h"

namespace twinbench {

struct ClockReading {
  std::vector<double> seconds;  ///< Each row's time from some origin, or NaN.
  double lead = 0.0;            ///< The channel's `lead`, in s.
};

/// "ms", "us" or "ns", if a usual step of this size is too long to be in seconds; else empty.
std::string likelyTimeUnit(double step);
/// The same for a channel that states no unit. It is a guess to show the user, and is never applied unasked.
std::string likelyTimeUnit(const RecordedChannel& channel);

/// Reads a time channel in seconds. Every rule is a heuristic, and leaves a note where it applies.
///
/// 1. Unit. If neither the file nor `choice` gives one, the first value and the median step show whether the
///    channel counts days (a spreadsheet's or MATLAB's dates), or ms, µs or ns since 1970.
/// 2. Wraps. A step back by about one period is unwrapped. The periods are an hour, a day, and those of
///    counters of 16, 24 and 32 bits.
/// 3. Summer time. In local times, a jump of one hour on a full hour at night is undone.
///
/// `choice.unwrap = false` turns steps 2 and 3 off. Times that cannot be seconds and state no unit are an
/// InputError, or an error among the findings if the user has `named` the channel.
ClockReading readClock(const Recording& recording, ChannelChoice choice, bool named, Warnings& warnings);

}  // namespace twinbench

#pragma once

#include <vector>

#include "storage/recording/signals/channel_choice.h"

namespace twinbench {

struct ClockReading {
  std::vector<double> seconds;  ///< Of each row, from some origin, with NaN where it has none.
  double lead = 0.0;            ///< The channel's `lead`, in s.
};

/// Finds the unit of a count since 1970 or of days, and counts on through a counter's wrap, midnight or a
/// change to summer time, with a note for each. Times that cannot be seconds and state no unit are an
/// InputError, or an error among the findings if the user has `named` the channel.
ClockReading readClock(const Recording& recording, ChannelChoice choice, bool named, Warnings& warnings);

}  // namespace twinbench

#pragma once

#include <optional>
#include <vector>

#include "core/base/series.h"
#include "storage/recording/signals/channel_choice.h"
#include "storage/recording/signals/devices.h"

namespace twinbench {

/// Where a recording's timestamps come from. With neither `time` nor `rate`, the time channel is detected.
struct RecordingClock {
  std::optional<ChannelChoice> time;
  std::optional<double> rate;  ///< Hz; replaces the file's own clock.
  double shift = 0.0;          ///< s; added after the first sample has been put at zero.
  int run = 0;                 ///< Which run, from 1, if the clock restarts; 0 refuses such a clock.
  /// With no `run`, runs of under eight rows are sorted together. A project may hold an experiment that
  /// was accepted so, and it has to open.
  bool sortsShortRuns = false;
  RowFilter where;  ///< Only these rows are read.

  bool operator==(const RecordingClock&) const = default;
};

/// A recording's rows in order of time, without those that have no time.
struct Timeline {
  std::vector<double> time;
  std::vector<std::size_t> rows;

  /// Throws InputError if there is no time channel, or if its clock restarts and no run is picked. For a
  /// recording with parts, see RecordedSignals.
  static Timeline of(const Recording& recording, const RecordingClock& clock, Warnings& warnings);

  /// `values` has one for each row of the recording.
  [[nodiscard]] Series arrange(const std::vector<double>& values) const;
};

/// The channel that holds the time, going by names and units. Null if there is none, or no clear winner.
const RecordedChannel* detectTimeChannel(const Recording& recording);

/// The channel that `clock` names, or else the detected one, which may be null. Throws InputError.
const RecordedChannel* timeChannelOf(const Recording& recording, const RecordingClock& clock);

/// Whether the channel is named as a time, or is in a unit of time.
bool mayBeClock(const RecordedChannel& channel);

/// The last value minus the first, if at least 90 % of the steps go forwards; otherwise 0. The other 10 %
/// allow for repeated and late samples (heuristic).
double spanIfRising(const RecordedChannel& channel);

/// Whether the name is that of one clock among several: "t2", "t_slow" or "t{2}".
bool isNumberedTime(std::string_view name);

/// One more than the times that the clock restarts; 1 if it cannot be read.
int countRuns(const Recording& recording, const RecordingClock& clock);

}  // namespace twinbench

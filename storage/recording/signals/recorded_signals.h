#pragma once

#include <map>

#include "storage/recording/signals/timeline.h"

namespace twinbench {

/// Reads a recording's channels in SI, each on the clock of its own part. Each function throws InputError.
class RecordedSignals {
 public:
  /// `recording` and `warnings` must outlive this. The warnings grow with what is read.
  RecordedSignals(const Recording& recording, RecordingClock clock, Warnings& warnings);

  /// The series keeps its missing values.
  Series read(const ChannelChoice& choice, std::string_view siUnit);

  /// s; the last time on the clocks that have been read.
  [[nodiscard]] double end() const;

 private:
  const Timeline& timelineOf(const Recording& part);

  const Recording& recording_;
  RecordingClock clock_;
  Warnings& warnings_;
  std::map<const Recording*, Timeline> timelines_;
};

/// What `clock` means for one of the recording's parts: a part without the named time channel keeps its own,
/// and one without a channel of `where` keeps its rows. Throws InputError if no part has such a channel.
RecordingClock clockWithin(const Recording& recording, const Recording& part, RecordingClock clock);

}  // namespace twinbench

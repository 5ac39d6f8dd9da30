#pragma once

#include "storage/recording/signals/timeline.h"

namespace twinbench {

/// In the file's own unit, without the missing values.
struct ChannelSummary {
  std::string name;
  std::string unit;
  std::size_t samples = 0;
  double min = 0.0;
  double max = 0.0;
  double mean = 0.0;
};

struct RecordingSummary {
  double duration = 0.0;                 ///< s
  std::vector<ChannelSummary> channels;  ///< Each that holds numbers, apart from the time.
  Warnings warnings;
};

/// Throws InputError.
RecordingSummary summarise(const Recording& recording, const RecordingClock& clock);

}  // namespace twinbench

#include "storage/recording/summary.h"

#include <algorithm>
#include <numeric>

#include "core/base/text.h"

namespace twinbench {

RecordingSummary summarise(const Recording& recording, const RecordingClock& clock) {
  RecordingSummary summary{.warnings = recording.warnings};
  const Timeline timeline = Timeline::of(recording, clock, summary.warnings);
  summary.duration = timeline.time.back() - timeline.time.front();
  const RecordedChannel* time =
      clock.time ? &findChannel(recording, clock.time->channel) : detectTimeChannel(recording);
  for (const RecordedChannel& channel : recording.channels) {
    const std::vector<double> values = timeline.arrange(channel.values).withoutMissing().value;
    if (values.empty() || (&channel == time && !clock.rate)) {
      continue;
    }
    const auto [min, max] = std::minmax_element(values.begin(), values.end());
    summary.channels.push_back(
        {unusedName(channel.name, namesOf(summary.channels)), channel.unit, values.size(), *min, *max,
         std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size())});
    if (channel.unreadable > 0) {
      summary.warnings.push_back(describeUnreadable(channel) + "; counted as missing");
    }
  }
  return summary;
}

}  // namespace twinbench

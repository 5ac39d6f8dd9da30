#include "tests/support/recordings.h"

#include <cmath>

#include "core/base/text.h"
#include "storage/recording/signals/recorded_signals.h"
#include "tests/support/scratch.h"

namespace twinbench::test {

std::string recordingFixture(const std::string& name) {
  return contentsOf(sourcePath("tests/fixtures/recordings/" + name));
}

Series signalIn(const Recording& recording, const ChannelChoice& choice, const RecordingClock& clock,
                std::string* warnings, std::string_view siUnit) {
  Warnings found = recording.warnings;
  Series series = RecordedSignals(recording, clock, found).read(choice, siUnit);
  if (warnings != nullptr) {
    *warnings = join(found, "\n");
  }
  return series;
}

double distanceFromSine(const Series& signal, double gain, double from, double step, double late) {
  double sum = signal.size() == static_cast<std::size_t>((0.495 - from) / step) + 1 ? 0.0 : HUGE_VAL;
  for (std::size_t i = 0; i < signal.size(); ++i) {
    const double time = from + step * static_cast<double>(i);
    sum += std::abs(signal.time[i] - time - late) + std::abs(signal.value[i] - gain * std::sin(3 * time));
  }
  return sum;
}

}  // namespace twinbench::test

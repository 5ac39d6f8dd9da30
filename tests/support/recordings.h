#pragma once

#include <string>

#include "core/base/series.h"
#include "storage/recording/signals/timeline.h"

namespace twinbench::test {

/// The bytes of a file in tests/fixtures/recordings.
std::string recordingFixture(const std::string& name);

/// A channel in `siUnit` on its clock, as a run would get it. `warnings` gets all of them, a line each.
Series signalIn(const Recording& recording, const ChannelChoice& choice, const RecordingClock& clock = {},
                std::string* warnings = nullptr, std::string_view siUnit = "rad");

/// How far a signal is from the fixtures' gain·sin(3t), with t = `from`, `from` + `step` and so on to 0.49 s.
/// Its own times are to be `late` by so much. Infinite if it has another number of samples.
double distanceFromSine(const Series& signal, double gain = 1, double from = 0, double step = 0.01,
                        double late = 0);

}  // namespace twinbench::test

#pragma once

// What a recording's channels mean for a joint, before the user has said. `joint` is an index into
// `spec.joints`.

#include <optional>
#include <string>

#include "storage/experiment/bundle.h"

namespace twinbench {

/// By names, units and the habits of known loggers. It names no file.
RecordingUse guessUse(const Recording& recording, const ExperimentBundle& bundle, std::size_t joint);

/// How many runs the clock of the first chosen channel makes; 0 if that channel is not there.
int runsIn(const Recording& recording, const RecordingUse& use);

/// The same for all files with the same channels in the same units, as one logger writes them.
std::string loggerOf(const Recording& recording);

/// What of `use` holds for the logger's next file too: not its name, shift, window or run.
std::string writeMapping(RecordingUse use);

/// Nothing if the text is no mapping for such a joint.
std::optional<RecordingUse> readMapping(const std::string& text, Motion motion);

}  // namespace twinbench

#pragma once

// Changes to the recordings that an experiment uses. `joint` is an index into `spec.joints`. Each function
// throws InputError.

#include "storage/experiment/bundle.h"

namespace twinbench {

using RecordingPtr = std::shared_ptr<const LoadedRecording>;

/// The recording with these bytes as the experiment reads it, if it uses one; else null.
RecordingPtr recordingInUse(const ExperimentBundle& bundle, const std::string& sha256);

/// Returns the recording's name in the experiment: `file`, made unique if it has to be.
std::string addRecording(ExperimentBundle& bundle, const std::string& file, const RecordingPtr& recording);

/// Scores the joint against `recording`, as `use` says. `use.file` is made unique if it has to be. If the
/// joint's command came from the log that this replaces, and this one has that channel, all that used that
/// log use this one; if it has not, the result says so. Any `bindings` replace those of the joint and the
/// bodies, and bound parameters take the recording's settings.
Warnings setMeasured(ExperimentBundle& bundle, std::size_t joint, RecordingUse use,
                     const RecordingPtr& recording, const std::optional<Bindings>& bindings = {});

/// The experiment on another log of the same logger, in place of the one that its joints are scored against,
/// or else of its only one. The log is read with the same layout, unless that gives other channels. Its name
/// in the experiment is `name`, which is also added to the experiment's.
ExperimentBundle withRecording(ExperimentBundle bundle, const std::string& path, const std::string& name);

/// The bindings in force for the joint and the bodies, by the parameters' paths.
Bindings bindingsOf(const ExperimentBundle& bundle, std::size_t joint);

}  // namespace twinbench

#pragma once

// What the user chose for a logger's last file, kept in the settings for its next.

#include <optional>

#include "storage/experiment/bundle.h"

namespace twinbench {

void rememberMapping(const Recording& recording, const ExperimentBundle& bundle, std::size_t joint);

/// For a joint of this name; or, for an experiment with one joint, from the last such experiment.
std::optional<RecordingUse> rememberedMapping(const Recording& recording, const ExperimentBundle& bundle,
                                              std::size_t joint);

}  // namespace twinbench

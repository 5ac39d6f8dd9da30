#pragma once

#include <string_view>

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Whether decoded text has the preamble of a TwinCAT Scope export.
bool looksLikeTwinCat(std::string_view text);

/// Each column headed "Name" is the clock of the channels to its right, so a line holds samples of different
/// times. They are merged onto one channel `time`, in ms. Throws InputError.
Recording readTwinCat(std::string_view text, const ReadProgress& progress = {});

}  // namespace twinbench

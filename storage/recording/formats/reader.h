#pragma once

#include <string_view>

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Reads a recording in whichever format its content shows. What is not `stated` of its layout is guessed.
/// Throws InputError.
Recording readRecording(std::string_view bytes, const TableLayouts& stated = {},
                        const ReadProgress& progress = {});

/// `readRecording` for a caller that has no further use for the bytes. A table releases their memory as it is
/// read.
Recording consumeRecording(std::string bytes, const TableLayouts& stated = {},
                           const ReadProgress& progress = {});

}  // namespace twinbench

#pragma once

#include <string_view>

#include "storage/recording/recording.h"

namespace twinbench {

/// Reads a recording in whichever format its content shows. Throws InputError.
Recording readRecording(std::string_view bytes);

}  // namespace twinbench

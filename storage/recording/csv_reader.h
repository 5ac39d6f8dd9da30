#pragma once

#include <string_view>

#include "storage/recording/recording.h"

namespace twinbench {

/// Reads delimited text, as docs/recordings.md describes it. Throws InputError.
Recording readCsv(std::string_view bytes);

/// The same, for text that decodeText has returned.
Recording readDecodedCsv(std::string_view text);

}  // namespace twinbench

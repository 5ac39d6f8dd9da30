#pragma once

#include <string_view>

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Reads delimited text, as docs/reference/recording-formats.md describes it. Throws InputError.
Recording readCsv(std::string_view bytes);

/// `readCsv` for text that decodeText or textInPlace has returned. `finished` is given the pieces of the text
/// that will not be looked at again.
Recording readDecodedCsv(std::string_view text, const ReadProgress& progress = {},
                         void (*finished)(std::string_view) = nullptr);

}  // namespace twinbench

#pragma once

#include <string>
#include <string_view>

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Whether decoded text is JSON or JSON Lines, and not a table under a title in brackets.
bool looksLikeJson(std::string_view text);

/// Python and MATLAB write NaN and Infinity, which JSON lacks. They become missing values.
std::string withoutNonFinite(std::string text);

/// Reads an array of samples, arrays of one length, or a sample on each line. Throws InputError.
Recording readJson(std::string text, const ReadProgress& progress = {});

}  // namespace twinbench

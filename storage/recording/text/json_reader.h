#pragma once

#include <string>
#include <string_view>

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Whether decoded text is JSON or JSON Lines, and not a table under a title in brackets.
bool looksLikeJson(std::string_view text);

/// A channel with no values, named and with the unit as a sample's key gives them.
RecordedChannel channelOfKey(const std::string& path);

/// Reads an array of samples, arrays of one length, or a sample on each line. Throws InputError.
Recording readJson(std::string text, const ReadProgress& progress = {});

}  // namespace twinbench

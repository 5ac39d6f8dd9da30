#pragma once

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Reads a table in text of any kind and encoding, as docs/reference/recording-formats.md describes it. If it
/// `consumes` the bytes, their memory is released as they are read. Throws InputError.
Recording readText(std::string_view bytes, const TableLayout& stated = {}, const ReadProgress& progress = {},
                   bool consumes = false);

}  // namespace twinbench

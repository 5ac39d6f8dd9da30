#pragma once

#include <string_view>

#include "storage/recording/progress.h"
#include "storage/recording/recording.h"

namespace twinbench {

/// Whether the bytes start as a MAT file of version 4, 5, 7 or 7.3 does.
bool isMatFile(std::string_view bytes);

/// Reads arrays, structs and Simulink's structure with time, as docs/reference/recording-formats.md
/// describes. Throws InputError.
Recording readMatFile(std::string_view bytes, const TableLayout& stated, const ReadProgress& progress);

}  // namespace twinbench

#pragma once

#include "storage/recording/arrays/isolated_arrays.h"

namespace twinbench::matlab {

/// Writes the arrays of a MAT file, and returns whether it came to its end. It calls matio, so it belongs in
/// a process of its own. Throws InputError past a limit.
bool extractArrays(const std::string& path, ArrayWriter& writer);

}  // namespace twinbench::matlab

#pragma once

#include <string>

#include "core/base/trace.h"

namespace twinbench {

/// Writes the chunks that `produce` gives to its argument as a MAT file of version 7: `time`, a struct for
/// each joint, and `units`. It holds them all in memory until the end. Throws InputError or WorkError.
void streamMat(const std::string& path, const std::function<void(const TraceSink&)>& produce);

}  // namespace twinbench

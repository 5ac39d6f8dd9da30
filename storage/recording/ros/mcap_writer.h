#pragma once

#include <string>

#include "core/base/trace.h"

namespace twinbench {

/// Writes the chunks that `produce` gives to its argument as ROS 2 messages, as
/// docs/reference/recording-formats.md describes them. Throws InputError or WorkError.
void streamMcap(const std::string& path, const std::function<void(const TraceSink&)>& produce);

}  // namespace twinbench

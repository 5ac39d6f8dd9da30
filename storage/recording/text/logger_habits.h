#pragma once

#include <string_view>
#include <vector>

#include "storage/recording/recording.h"

namespace twinbench {

/// Adds what is known of particular loggers: the length of an ODrive's tick, which the `preamble` above the
/// table gives, and a moteus drive's revolutions.
void noteLoggerHabits(Recording& recording, const std::vector<std::string_view>& preamble);

}  // namespace twinbench

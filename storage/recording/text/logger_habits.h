#pragma once

#include <string_view>

#include "storage/recording/recording.h"

namespace twinbench {

/// Adds what is known of particular loggers: the length of an ODrive's tick, which the `preamble` above the
/// table gives, that of an oscilloscope's, and a moteus drive's revolutions.
void noteLoggerHabits(Recording& recording, std::string_view preamble);

}  // namespace twinbench

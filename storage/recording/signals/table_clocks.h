#pragma once

// Clocks that take more than one column of a table.

#include "storage/recording/recording.h"

namespace twinbench {

/// Adds a channel of ns, µs or ms to the whole seconds of the same name, as in "secs" and "nsecs" or "time_s"
/// and "time_ns", and removes it. Returns whether there was one.
bool joinSecondsAndFractions(Recording& part);

/// Gives a table a part for each of its `clocks`, if it has several. With none given, they are found: rising
/// channels that are named as times, and that either each head some columns and are named alike, or share
/// their names with other channels, as "q_time" does with "q". Returns the clocks' names.
///
/// A channel goes with the clock that shares its name. Any other goes with the one clock that is just called
/// the time, if the others all have channels by name, and else with the nearest on its left.
/// Throws InputError.
std::vector<std::string> splitByClock(Recording& table, const std::vector<std::string>& clocks);

}  // namespace twinbench

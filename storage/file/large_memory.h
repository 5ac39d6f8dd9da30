#pragma once

#include <cstddef>
#include <string_view>

namespace twinbench {

/// Asks for huge pages under a block that is about to be filled, if it is large. Page faults would otherwise
/// take a quarter of the time that a long table needs.
void adviseHugePages(void* start, std::size_t bytes);

/// Returns the pages within `bytes` to the system. They stay ours, and read as zeros from now on.
void releasePages(std::string_view bytes);

}  // namespace twinbench

#pragma once

namespace twinbench::bench {

/// Prints how fast, and in how much memory, long synthetic tables load.
void measureLoading();

}  // namespace twinbench::bench

#pragma once

namespace twinbench::bench {

/// Prints how long the examples' identifications take, on all cores.
void measureStudies();

}  // namespace twinbench::bench

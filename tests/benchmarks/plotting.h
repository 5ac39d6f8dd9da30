#pragma once

namespace twinbench::bench {

/// Prints how long a frame of panning and of zooming takes, for a short synthetic signal and a long one.
void measurePlotting();

}  // namespace twinbench::bench

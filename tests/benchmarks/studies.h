#pragma once

namespace twinbench::bench {

/// Prints how long the examples' identifications take, on all cores.
void measureStudies();

/// Prints what a study's runs gain from SIMD lanes, over one run to a core.
void measureLanes();

/// The fits that choose their own parameters, on the real robots.
void measureRobotFits();

}  // namespace twinbench::bench

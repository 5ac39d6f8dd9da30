#pragma once

#include "core/accuracy/assessment.h"
#include "core/accuracy/observations.h"

namespace twinbench {

/// Every figure that the observations allow. `band` is the limit band's radius for settling, in m; by default
/// it is the pose's RP. What could not be worked out, and too few cycles, go into `warnings`.
Assessment assess(const Observations& observations, std::optional<double> band, Warnings& warnings);

}  // namespace twinbench

#pragma once

// How much each parameter matters to a responder's first output. Each function throws WorkError if too few
// runs give it.

#include "core/study/explore/responder.h"

namespace twinbench {

/// At the first experiment's own values: (p/y)·∂y/∂p, by central differences over 1 % of each range.
StudyResult localSensitivity(const Responder& responder, const StudyProgress& progress = {});

/// Morris's elementary effects, along `paths` one-at-a-time paths through the whole ranges.
StudyResult morrisScreening(const Responder& responder, std::size_t paths, std::uint32_t seed,
                            const StudyProgress& progress = {});
/// Sobol's first-order and total indices, over the whole ranges.
StudyResult sobolSensitivity(const Responder& responder, std::size_t samples, std::uint32_t seed,
                             const StudyProgress& progress = {});

}  // namespace twinbench

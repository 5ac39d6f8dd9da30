#pragma once

#include "core/study/explore/responder.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

struct Draws {
  std::vector<VariedParameter> parameters;
  Responder::Rows rows;
};

/// Draws parameter values from the covariances of the joints' identified sets, centred on the experiment's
/// present values. Joints that were fitted together stay correlated. `experiment` is the bundle, resolved.
/// Throws InputError if no set has a covariance.
Draws drawIdentified(const ExperimentBundle& bundle, const Experiment& experiment, std::size_t count,
                     std::uint32_t seed);

}  // namespace twinbench

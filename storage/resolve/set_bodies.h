#pragma once

// The mechanism's body.* values that come with a parameter set.

#include "storage/experiment/bundle.h"

namespace twinbench {

/// The body.* values in the set itself. There are none unless the model has every one of them, since the set
/// then comes from another rig.
ParameterValues bodyValuesOf(const ParameterSet& set, const LoadedModel& model);

/// A SHA-256 of its files' content, by which an identification's record knows its rig.
std::string fingerprintOf(const LoadedModel& model);

/// The body.* values that were fitted together with the set, if that was on this model.
ParameterValues fittedBodiesOf(const ParameterSet& set, const LoadedModel& model);

/// Adds the body.* values of the experiment's sets to `values`, where it has none of its own.
void addBodyValuesOfSets(const ExperimentBundle& bundle, ParameterValues& values, Warnings& warnings);

}  // namespace twinbench

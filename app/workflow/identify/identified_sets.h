#pragma once

// Applying an identification's result to parameter sets and experiments. Each function throws InputError or
// WorkError.

#include "app/workflow/identify/study_setup.h"

namespace twinbench {

/// Throws WorkError if a finding of the result is an error, so that it is not to be written or used.
void requireUsable(const Identification& result);

/// The whole parameter set of each joint of the setup's first experiment, with the fitted values and their
/// provenance. It has none of that experiment's gains, and no body's value. Joints that come out alike share
/// one set, whose envelope covers them all.
std::vector<ParameterSet> identifiedSets(const StudySetup& setup, const Identification& result);
ParameterSet identifiedSet(const StudySetup& setup, const Identification& result, std::size_t joint);

/// Gives `bundle` the fitted values: each joint that has the identified actuator takes its identified set,
/// and the bodies' values become the experiment's. It keeps its gains and other overrides, but for those that
/// were fitted.
void useIdentification(ExperimentBundle& bundle, const StudySetup& setup, const Identification& result);

/// `identifiedSets`, each with its file.
using WrittenSets = std::vector<std::shared_ptr<const WrittenSet>>;
WrittenSets writtenSetsOf(const StudySetup& setup, const Identification& result);
/// For many experiments, which then share the sets.
void useIdentification(ExperimentBundle& bundle, const StudySetup& setup, const Identification& result,
                       const WrittenSets& written);

/// Gives `bundle` the initial states that were fitted for the experiment at this place among the trials.
void useFittedStarts(ExperimentBundle& bundle, const Identification& result, std::size_t trial);

}  // namespace twinbench

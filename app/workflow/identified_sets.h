#pragma once

// What becomes of an identification. Each function throws InputError or WorkError.

#include "app/workflow/studies.h"
#include "storage/project/project.h"

namespace twinbench {

/// The whole parameter set of a joint of the study's first experiment, with the fitted values and their
/// provenance.
ParameterSet identifiedSet(const StudyBundle& study, const Identification& result, std::size_t joint);

/// Stores the study's experiments with their recordings, and each joint's identified set as a new version.
/// Returns the sets' names, one for each joint.
std::vector<std::string> storeIdentification(Project& project, const StudyBundle& study,
                                             const Identification& result);

/// Gives each joint of `bundle` that the study has its identified set. The experiment keeps its own gains and
/// other overrides, but for those that were fitted.
void useIdentification(ExperimentBundle& bundle, const StudyBundle& study, const Identification& result);

}  // namespace twinbench

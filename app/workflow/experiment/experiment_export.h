#pragma once

#include "storage/experiment/bundle.h"

namespace twinbench {

/// Writes the experiment to `path`, and all that it names into a new folder beside it. Throws InputError or
/// WorkError.
void exportExperiment(ExperimentBundle bundle, const std::string& path);

/// Whether two experiments differ only in the paths of their files.
bool exportsEqual(const ExperimentBundle& first, const ExperimentBundle& second);

}  // namespace twinbench

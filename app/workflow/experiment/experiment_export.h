#pragma once

#include "storage/experiment/bundle.h"

namespace twinbench {

/// Writes the experiment to `path`, and all that it names into a new folder beside it. Throws InputError or
/// WorkError.
void exportExperiment(ExperimentBundle bundle, const std::string& path);

/// Whether they differ in nothing but where their files lie.
bool exportAlike(const ExperimentBundle& first, const ExperimentBundle& second);

}  // namespace twinbench

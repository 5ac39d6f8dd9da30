#pragma once

// Reading from the disk and the catalogue. Each function throws InputError.

#include <string>
#include <vector>

#include "storage/experiment/bundle.h"

namespace twinbench {

/// Reads an experiment and every file that it names. Their paths are added to `pathsRead`, if given.
ExperimentBundle loadExperiment(const std::string& path, std::vector<std::string>* pathsRead = nullptr);

/// A parameter set file, from the catalogue or else from the disk.
Blob loadParameterFile(const std::string& nameOrPath);

std::shared_ptr<const LoadedRecording> loadRecording(const std::string& path);

}  // namespace twinbench

#pragma once

// Reading from the disk and the catalogue. Each function throws InputError.

#include <string>
#include <vector>

#include "storage/experiment/bundle.h"

namespace twinbench {

/// Reads an experiment and every file that it names.
ExperimentBundle loadExperiment(const std::string& path);

/// Whether this stands for a `benchModel`. A file of that name comes first.
bool isBenchName(const std::string& path);

/// Whether the file is XML, and so a model and not a recording, going by its name or else by how it starts.
bool isModelFile(const std::string& path);

/// A model by itself, as an experiment that drives no joint yet. Its files are named as from the model's
/// folder.
ExperimentBundle loadRobot(const std::string& path, const std::vector<std::string>& packagePaths = {});

/// A parameter set file, from the catalogue or else from the disk.
Blob loadParameterFile(const std::string& nameOrPath);

/// `path` is a file, or a folder of tables or of a bag.
std::shared_ptr<const LoadedRecording> loadRecording(const std::string& path,
                                                     const TableLayouts& stated = {});

/// A recording's samples alone. The file's bytes are not kept, which saves memory.
Recording loadSamples(const std::string& path, const ReadProgress& progress = {},
                      const TableLayouts& stated = {});

}  // namespace twinbench

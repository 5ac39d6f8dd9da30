#pragma once

// A recording on the disk is one file, or a folder of tables or of a bag.

#include <string>
#include <vector>

namespace twinbench {

/// The file's bytes. For a folder, or a bag's metadata.yaml, a zip archive of its files.
/// Throws InputError.
std::string readRecordingFile(const std::string& path);

/// What to call it: the name of the file, or of the folder.
std::string recordingFileName(const std::string& path);

}  // namespace twinbench

#pragma once

// A recording on the disk is one file, or a ROS 2 bag's folder.

#include <string>
#include <vector>

namespace twinbench {

/// The file's bytes. For a bag's folder or its metadata.yaml, a zip archive of the bag's files.
/// Throws InputError.
std::string readRecordingFile(const std::string& path);

/// What to call it: the name of the file, or of the bag's folder.
std::string recordingFileName(const std::string& path);

}  // namespace twinbench

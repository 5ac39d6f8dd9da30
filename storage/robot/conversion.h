#pragma once

#include <optional>
#include <string>
#include <vector>

namespace twinbench {

/// The URDF that a xacro or SDF file on the disk stands for. An experiment keeps that in the file's place, so
/// a project needs neither the programs nor the files that it came from. Nothing for any other file, and for
/// xacro if the user has no such program. Throws InputError.
std::optional<std::string> convertedRobot(const std::string& path, std::string_view bytes,
                                          const std::vector<std::string>& packagePaths);

}  // namespace twinbench

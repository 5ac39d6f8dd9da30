#pragma once

// The actuators in resources/actuators, which are built into the program.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench {

std::vector<std::string> catalogueNames();

/// The entry's parameter set file.
std::optional<std::string_view> catalogueFile(std::string_view name);

}  // namespace twinbench

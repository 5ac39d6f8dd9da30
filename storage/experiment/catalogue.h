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

/// The MJCF of a bench rig that needs no file: "point-mass" or "inertia". Its joint is "hinge", and its body
/// "load".
std::optional<std::string> benchModel(std::string_view name);

}  // namespace twinbench

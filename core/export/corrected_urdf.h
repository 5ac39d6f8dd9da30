#pragma once

#include <optional>
#include <string>

#include "core/base/parameter.h"

namespace twinbench {

/// The URDF with the masses, centres of mass and joint limits among a mechanism's `values`. All else,
/// comments too, stays as it is. Nothing if the text is no URDF.
std::optional<std::string> correctedUrdf(std::string_view text, const ParameterValues& values);

}  // namespace twinbench

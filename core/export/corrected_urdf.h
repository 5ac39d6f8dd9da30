#pragma once

#include <optional>
#include <string>

#include "core/base/parameter.h"

namespace twinbench {

/// The URDF with the masses, centres of mass, inertias and joint limits among a mechanism's `values`, which
/// have all of a link's tensor or none. All else, comments too, stays. Nothing if the text is no URDF.
std::optional<std::string> correctedUrdf(std::string_view text, const ParameterValues& values);

}  // namespace twinbench

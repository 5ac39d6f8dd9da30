#pragma once

#include <string>

#include "core/platform/design.h"

namespace twinbench {

/// The platform as MJCF that needs no other file, level and at half its stroke. Its slides are `legName`, its
/// tool is the site "tool" at the platform's centre, and each leg has a force sensor, LEG.load_cell. Throws
/// InputError.
std::string platformModel(const PlatformDesign& design);

}  // namespace twinbench

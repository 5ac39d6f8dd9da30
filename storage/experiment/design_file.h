#pragma once

#include "core/platform/design.h"

namespace twinbench {

/// Reads a Stewart platform's design, and checks that it can stand. `file` is its name in messages. Throws
/// InputError.
PlatformDesign readDesign(std::string_view bytes, const std::string& file);

/// With every key, so that it reads back to the same values.
std::string writeDesign(const PlatformDesign& design);

/// Whether a model of this name is a design, and not MJCF or URDF.
bool namesADesign(const std::string& path);

}  // namespace twinbench

#pragma once

// What the words in the name of a channel, or in a pattern of names, say that it holds.

#include <optional>
#include <string_view>

#include "core/base/quantity.h"

namespace twinbench {

bool namesCommand(std::string_view name);
bool namesEnable(std::string_view name);
bool namesStiffness(std::string_view name);
bool namesDamping(std::string_view name);

/// Nothing for what is none of the three, such as a current or a gain.
std::optional<Quantity> quantityNamed(std::string_view name);

}  // namespace twinbench

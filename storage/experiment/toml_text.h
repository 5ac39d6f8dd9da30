#pragma once

// Pieces of TOML to write. They are the same in every locale, since the text is hashed.

#include <string>
#include <string_view>

#include "core/base/geometry.h"
#include "core/base/parameter.h"

namespace twinbench {

std::string tomlString(std::string_view text);

/// The shortest form that reads back to the same value.
std::string tomlNumber(double value);

std::string tomlVector(Vector3 vector);

/// A dotted path as a key.
std::string tomlPath(std::string_view path);

/// A line for each value. A value that `parameters` declares as a choice is written by name.
std::string tomlValues(const ParameterValues& values, const std::vector<ParameterInfo>& parameters);

/// A string with the unit; or, with none, a number.
std::string tomlQuantity(double value, std::string_view unit);

}  // namespace twinbench

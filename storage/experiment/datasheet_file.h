#pragma once

#include "core/datasheet/datasheet_form.h"

namespace twinbench {

/// Reads a TOML file of a `name` and datasheet keys. Throws InputError.
DatasheetForm readDatasheet(const std::string& path);

}  // namespace twinbench

#pragma once

#include "core/datasheet/datasheet_checks.h"

namespace twinbench {

struct DatasheetResult {
  ParameterSet set;  ///< Each value has its source, and the notes repeat the warnings.
  std::vector<DatasheetCheck> checks;
  Warnings warnings;
};

/// A set that runs as it is, from values under the keys of `datasheetSections`. docs/tasks/datasheets.md
/// gives the conversions. Throws InputError, which names any values that are needed and missing.
DatasheetResult buildFromDatasheet(const std::string& name, const ParameterValues& stated);

}  // namespace twinbench

#pragma once

#include "core/actuator/parameter_set.h"
#include "core/base/error.h"
#include "core/base/table.h"
#include "core/datasheet/datasheet_form.h"

namespace twinbench {

/// A figure of a datasheet, against what the set that was built from the others makes of it.
struct DatasheetCheck {
  std::string key;
  std::string_view unit;  ///< SI.
  double stated = 0.0;
  double implied = 0.0;
  std::string basis;  ///< What implies it, such as "14 A at 3.78 N·m/A".

  /// As a fraction of the stated value.
  [[nodiscard]] double difference() const { return implied / stated - 1; }
  [[nodiscard]] bool agrees() const;
};

/// The first of `flux_linkage`, `torque_constant` and `speed_constant` that is stated; empty if none is.
std::string_view leadingConstantOf(const Datasheet& sheet);

/// Checks each figure that `set` was not built from.
std::vector<DatasheetCheck> checkDatasheet(const Datasheet& sheet, const ParameterSet& set);

/// One for each check that disagrees, with the convention that would explain it, if any does.
Warnings disagreementsIn(const std::vector<DatasheetCheck>& checks, const Datasheet& sheet);

Table tableOf(const std::vector<DatasheetCheck>& checks);

}  // namespace twinbench

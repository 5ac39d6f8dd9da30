#pragma once

#include <string>
#include <vector>

#include "core/simulation/batch.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// Variants of an experiment, from delimited text with a column for each "[JOINT:]PATH" and a row for each
/// variant.
struct VariantTable {
  std::vector<std::string> columns;
  std::vector<std::vector<double>>
      rows;  ///< In SI. NaN stands for a blank, which keeps the experiment's value.
  std::vector<Variant> variants;
  Warnings warnings;
};

/// Throws InputError.
VariantTable loadVariants(const std::string& path, const ExperimentBundle& bundle);

}  // namespace twinbench

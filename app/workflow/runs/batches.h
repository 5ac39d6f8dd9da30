#pragma once

#include <string>
#include <vector>

#include "core/simulation/batch/batch.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// Variants of an experiment, from delimited text with a column for each "[JOINT:]PATH" and a row for each
/// variant.
struct VariantTable {
  struct Row {
    std::uint32_t line = 0;
    std::vector<double> values;  ///< In SI. NaN stands for a blank, which keeps the experiment's value.
  };

  std::vector<std::string> columns;
  std::vector<Row> rows;
  std::vector<Variant> variants;  ///< One for each row.
  Warnings warnings;
};

inline constexpr std::size_t maxVariants = 100'000;

/// Throws InputError.
VariantTable loadVariants(const std::string& path, const ExperimentBundle& bundle);

}  // namespace twinbench

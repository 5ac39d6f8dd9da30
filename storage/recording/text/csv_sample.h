#pragma once

#include <vector>

#include "storage/recording/text/csv_rows.h"

namespace twinbench {

/// A row near the top of a table, with counts of its cells.
struct SampledRow : CsvRow {
  std::size_t filledCells = 0;
  std::size_t width = 0;  ///< Up to its last filled cell.
  /// Cells with a number, a number and its unit, or a list. At least 1 if the row starts with a clock time.
  std::size_t numberCells = 0;
  bool startsWithValue = false;

  [[nodiscard]] bool isData() const { return !isComment && numberCells > 0; }
};

using RowSample = std::vector<SampledRow>;

/// The first 500 rows from `line` on, or fewer once they hold 200,000 cells.
RowSample sampleRows(std::string_view text, char delimiter, std::uint32_t line = 1);

/// Whether the cell holds a number, with or without a unit, a list of numbers, or a time.
bool holdsValue(std::string_view cell);

/// The commonest count of cells in the data rows from `line` on; 0 if there are none.
std::size_t usualCellsIn(const RowSample& rows, std::uint32_t line);

}  // namespace twinbench

#pragma once

#include <string>
#include <vector>

#include "core/base/error.h"
#include "storage/recording/cells.h"
#include "storage/recording/layout.h"

namespace twinbench {

/// How a delimited file is laid out. Its views point into the text.
struct CsvLayout {
  char delimiter = ',';
  std::size_t columns = 0;
  std::size_t usualCells = 0;                 ///< In most rows of samples.
  std::vector<std::string_view> headerCells;  ///< As the file has them, to know a header that is repeated.
  std::vector<std::string> headings;          ///< Empty if there are none.
  std::vector<std::string_view> units;        ///< Empty unless the units have a row of their own.
  std::uint32_t firstDataLine = 1;
  std::vector<DecimalMark> marks;  ///< For each column.
  std::vector<bool> holdsLists;    ///< For each column.
  bool synthetic = false;          ///< A line above the data starts with the word "synthetic".
  std::string_view preamble;       ///< The lines above the header, or else above the data.
  TableLayout chosen;              ///< Stating this gives the same layout.
  Warnings warnings;
};

/// Guesses the parts of the layout that are not `stated`, from a RowSample of the text. Every rule is a
/// heuristic.
///
/// 1. Delimiter. Split the rows by each of tab, semicolon, bar, comma and space, and count the data rows of
///    two or more cells. Take the first delimiter, in that order, whose count is more than half of the
///    highest count. With no such row, take the comma.
///
/// 2. Header and row of units, as csv_header.h has it. With no header, the samples start at the first row
///    that has the usual count of cells, and starts with a value if the last does.
///
/// 3. Decimal marks, from all rows of the table. A column takes the mark of its first cell that can be read
///    in only one way, such as "1,5" or "1,234.5". A column with no such cell takes the first mark found in
///    any column, or else the point. A cell such as "1,234" is ambiguous: it is an error if no column shows
///    a mark, and a warning if it is read as thousands only because another column has points.
///
/// Throws InputError if there are no numbers, or if they can be read in two ways.
CsvLayout detectLayout(std::string_view text, const TableLayout& stated = {});

}  // namespace twinbench

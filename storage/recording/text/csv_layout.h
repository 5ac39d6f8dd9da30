#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "storage/recording/cells.h"

namespace twinbench {

/// How a delimited file is laid out. Its cells point into the text.
struct CsvLayout {
  char delimiter = ',';
  std::size_t columns = 0;
  std::vector<std::string_view> headings;  ///< Empty if the file has none.
  std::vector<std::string_view> units;     ///< Empty unless the units have a row of their own.
  std::uint32_t firstDataLine = 1;
  std::vector<DecimalMark> marks;          ///< For each column.
  bool synthetic = false;                  ///< A line above the data starts with the word "synthetic".
  std::vector<std::string_view> preamble;  ///< The cells of the lines above the data.
  Warnings warnings;
};

/// Infers the layout of delimited text. Every rule is a heuristic. Steps 1 to 3 look only at the first 500
/// rows, or fewer once they hold 200,000 cells. A *data row* is no comment, and has a number or starts with
/// a clock time, which then counts as a number. A *text row* has no number.
///
/// 1. Delimiter. Split the rows by each of tab, semicolon, bar, comma and space, and count the data rows of
///    two or more cells. Take the first delimiter, in that order, whose count is more than half of the
///    highest count. With no such row, take the comma.
///
/// 2. Header row. Each text row, comment or not, is a candidate, and scores the count of numbers in the data
///    rows below it. The highest score wins. Of equal scores the earlier wins, unless the later has more
///    filled cells than the earlier has cells. If no candidate is left, the file has no header.
///    These are ruled out:
///    - a title: another text row (no comment, two or more filled cells) comes before the first number;
///    - the top of a block of keys and values: such a text row, different from the candidate, comes while
///      every data row has started with a word, and more than half of the numbers follow the last such row;
///    - a row that is too narrow: it must fill more than half as many cells as the fullest data row has
///      numbers, and a comment must fill at least as many.
///
/// 3. Row of units. The text row directly under a candidate holds its units, and is skipped in step 2, if it
///    fills no more cells than the candidate, and at least half of them are a known unit, "-", or start
///    with "[".
///
/// 4. Decimal marks, from all rows of the table. A column takes the mark of its first cell that can be read
///    in only one way, such as "1,5" or "1,234.5". A column with no such cell takes the first mark found in
///    any column, or else the point. A cell such as "1,234" is ambiguous: it is an error if no column shows
///    a mark, and a warning if it is read as thousands only because another column has points.
///
/// Throws InputError if there are no numbers, or if they can be read in two ways.
CsvLayout detectLayout(std::string_view text);

}  // namespace twinbench

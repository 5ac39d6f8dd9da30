#pragma once

// Flattens a header that merged cells spread over several rows into one row of headings:
//
// 1. Copy each merged cell's text over its range. Blank a title: a wide cell that is alone in its row and
//    covers every column of values.
// 2. The last text row holds units if it is not the only one, and at least half of its filled cells look like
//    units.
// 3. The header is the row of names, and each row above that is tied to the next: by a cell merged down into
//    it, or by a wide cell directly over it.
// 4. In each column, from the bottom up, the labels are the unit if any, the heading, and its groups.

#include <optional>
#include <string>
#include <vector>

#include "storage/recording/cells.h"
#include "storage/recording/excel/sheet_text.h"
#include "storage/recording/headings.h"

namespace twinbench::excel {

/// One line of a sheet's text, to which it points.
struct Line {
  Line(std::size_t row, std::string_view whole);

  [[nodiscard]] bool isBlank() const;
  /// Whether a cell holds a number or a clock time.
  [[nodiscard]] bool hasValue() const;

  std::size_t number;
  std::string_view text;
  std::vector<std::string_view> cells;
};

struct HeaderColumn {
  std::string heading;              ///< The lowest name in the column.
  std::string unit;                 ///< From the cell below the heading, if there is one.
  std::vector<std::string> groups;  ///< The names above the heading, from the top.

  bool operator==(const HeaderColumn&) const = default;
};

struct FlatHeader {
  std::vector<HeaderColumn> columns;  ///< The named columns, from the left.
  std::string text;                   ///< As many lines as the header had, with the headings in the last.
};

/// As `parseHeading`, but only a known unit counts: "Hip [left]" is a name.
Heading parseGroup(const std::string& cell);

// `textLines` are one or more lines above `below`, which has values. None is blank, and all are equally
// wide.

/// Whether the numbers in `below` are names, such as 1, 2 and 3 under "Joint": each is under a group, and the
/// first column's name reaches down beside them.
bool headerContinues(const std::vector<Line>& textLines, const Line& below,
                     const std::vector<CellRange>& merges);

/// Nothing unless `textLines` end with a header of several rows that has a merged cell.
std::optional<FlatHeader> flattenHeader(const std::vector<Line>& textLines, const Line& below,
                                        const std::vector<CellRange>& merges);

}  // namespace twinbench::excel

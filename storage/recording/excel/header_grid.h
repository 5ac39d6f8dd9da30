#pragma once

// A header that merged cells spread over several rows, and the one row of headings that it comes to.

#include <optional>
#include <string>
#include <vector>

#include "storage/recording/cells.h"
#include "storage/recording/excel/sheet_text.h"

namespace twinbench::excel {

/// Of a sheet's text, to which it points.
struct Line {
  Line(std::size_t row, std::string_view whole);

  [[nodiscard]] bool isBlank() const;
  /// A number or a clock time.
  [[nodiscard]] bool hasValue() const;

  std::size_t number;
  std::string_view text;
  std::vector<std::string_view> cells;
};

struct HeaderColumn {
  std::string heading;              ///< The lowest name in the column.
  std::string unit;                 ///< From the cell below that, if there is one.
  std::vector<std::string> groups;  ///< The names above it, from the top.

  bool operator==(const HeaderColumn&) const = default;
};

struct FlatHeader {
  std::vector<HeaderColumn> columns;  ///< Those that have a name, from the left.
  std::string text;                   ///< As many lines as it had, with the headings in the last.
};

/// As `parseHeading`, but only a known unit counts: "Hip [left]" is a name.
Heading parseGroup(const std::string& cell);

// `words` are one or more lines above `below`, which has values. None is blank, and all are equally wide.

/// Whether the numbers in `below` are names, such as 1, 2 and 3 under "Joint": each is under a group, and the
/// first column's name reaches down beside them.
bool headerGoesOn(const std::vector<Line>& words, const Line& below, const std::vector<CellRange>& merges);

/// Nothing unless `words` end with a header of several rows that has a merged cell.
std::optional<FlatHeader> flattenHeader(const std::vector<Line>& words, const Line& below,
                                        const std::vector<CellRange>& merges);

}  // namespace twinbench::excel

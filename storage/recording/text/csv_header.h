#pragma once

#include <string>

#include "storage/recording/text/csv_sample.h"

namespace twinbench {

/// The index of the row that holds the headings, if one does. Every rule is a heuristic. A *data row* is no
/// comment, and has a number; a *text row* has none. Numbered headings, as in "time,0,1,2", make a text row,
/// and so do headings or an oscilloscope's units with settings beside them; `rows` are changed to say so.
///
/// Each text row, comment or not, is a candidate, and scores the count of numbers in the data rows below it.
/// The highest score wins. Of equal scores the earlier wins, unless the later has more filled cells than the
/// earlier has cells. These are ruled out:
/// - a title: another text row (no comment, two or more filled cells) comes before the first number;
/// - the top of a block of settings, if more than half of the numbers follow the block. The block ends at
///   another such text row, if each of its rows starts with a word; or at one that has none of its headings,
///   fits the row below it, and has another width, a blank line above it, or the word "time";
/// - a row that is too narrow: it must fill more than half as many cells as the fullest data row has
///   numbers, and a comment must fill at least as many.
std::optional<std::size_t> findHeader(RowSample& rows);

/// Whether `row` holds the units for the `header` above it: it fills no more cells, and at least half of them
/// are a unit, "-", or start with "[". Half suffice, since a file may use units that are not known here.
bool isUnitsRow(const SampledRow& row, const SampledRow& header);
/// Above the headings, every cell must be a unit.
bool isUnitsRowAbove(const SampledRow& row, const SampledRow& header);

/// The rows below the headings that still belong to the header.
struct HeaderRows {
  const SampledRow* units = nullptr;
  std::string_view indexName;  ///< pandas' heading for the first column.
  std::size_t end = 0;         ///< The index of the row after them all. Others may give the columns' types.
};

HeaderRows rowsOfHeader(const RowSample& rows, std::size_t header);

/// "hip/angle" and "knee/angle", if headings repeat and the row above tells them all apart; otherwise empty.
std::vector<std::string> groupedHeadings(const SampledRow& above, const SampledRow& header);

/// The row's cells, without a label such as "units:" before the first.
std::vector<std::string_view> unitsIn(const SampledRow& row);

/// For a table that spaces align: the words of `header` joined into a heading for each cell of `data`. They
/// are parted where two spaces are, or else before each word that is not in brackets, or else as the cells
/// start or end. Empty if none of those fits.
std::vector<std::string> alignedHeadings(std::string_view text, const CsvRow& header, const CsvRow& data);

}  // namespace twinbench

#include "storage/recording/text/csv_sample.h"

#include <algorithm>
#include <map>

#include "storage/recording/clock_text.h"
#include "storage/recording/headings.h"

namespace twinbench {
namespace {

/// These bound the time and memory for a long or a wide file. Both are heuristic.
constexpr std::size_t maxSampledRows = 500;
constexpr std::size_t maxSampledCells = 200'000;

bool isQuantityCell(std::string_view cell) {
  const std::optional<CellQuantity> quantity = quantityIn(cell, DecimalMark::Point);
  return quantity && (isAnyUnit(quantity->unit) || parseTimeDifference(cell));
}

bool isListOfNumbers(std::string_view cell) {
  std::vector<std::string_view> elements;
  return splitList(cell, elements) && std::ranges::any_of(elements, isNumberCell) &&
         std::ranges::all_of(elements,
                             [](auto each) { return cellValue(each, DecimalMark::Point).has_value(); });
}

SampledRow counted(const CsvRow& cells) {
  SampledRow row{cells};
  const bool startsWithClockTime = row.cells.size() > 1 && parseClockTime(row.cells.front());
  row.startsWithValue =
      startsWithClockTime || (holdsValue(row.cells.front()) && !parseClockTime(row.cells.front()));
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string_view cell = row.cells[i];
    if (cell.empty()) {
      continue;
    }
    ++row.filledCells;
    row.width = i + 1;
    // "12V" may be a heading, and "[1]" or "(1)" stands for no unit.
    const bool isPlain = isNumberCell(cell) || isListOfNumbers(cell);
    if (row.startsWithValue ? isPlain || isQuantityCell(cell) : isPlain && cell != "[1]" && cell != "(1)") {
      ++row.numberCells;
    }
  }
  if (startsWithClockTime && !row.isComment) {
    row.numberCells = std::max<std::size_t>(row.numberCells, 1);  // A sample, even if its values are missing.
  }
  return row;
}

}  // namespace

RowSample sampleRows(std::string_view text, char delimiter, std::uint32_t line) {
  RowSample rows;
  CsvRows reader(text, delimiter);
  reader.skipTo(line);
  std::size_t cells = 0;
  for (CsvRow row; rows.size() < maxSampledRows && cells < maxSampledCells && reader.next(row);) {
    if (!row.isTooLong) {
      rows.push_back(counted(row));
      cells += row.cells.size();
    }
  }
  return rows;
}

bool holdsValue(std::string_view cell) {
  return isNumberCell(cell) || parseClockTime(cell) || isQuantityCell(cell) || isListOfNumbers(cell);
}

std::size_t usualCellsIn(const RowSample& rows, std::uint32_t line) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t usual = 0;
  for (const SampledRow& row : rows) {
    if (const std::size_t cells = row.cells.size(); row.line >= line && row.isData()) {
      const std::size_t count = ++counts[cells];
      usual = count > counts[usual] ? cells : usual;
    }
  }
  return usual;
}

}  // namespace twinbench

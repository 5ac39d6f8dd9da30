#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace twinbench {

enum class DecimalMark { Point, Comma };

/// The mark that this cell must be using. "1,5" and "1,234.5" show it; "12" and "1,234" are ambiguous.
std::optional<DecimalMark> decimalMarkOf(std::string_view cell);

/// The cell's number: NaN if it is blank or marked as missing, and nothing if it is anything else.
/// `mark` decides only for ambiguous cells.
std::optional<double> cellValue(std::string_view cell, DecimalMark mark);

/// The fast path of cellValue, for nearly every cell: reads a finite number with `mark` and no grouping from
/// the start of `text`. Returns its length, which is 0 if there is none.
std::size_t readPlainNumber(std::string_view text, DecimalMark mark, double& value);

/// Whether the cell heads a spreadsheet's row of totals or of means.
bool isSummaryLabel(std::string_view cell);

/// Whether the cell holds a number, and is not merely missing.
bool isNumberCell(std::string_view cell);

/// A number with its unit in the same cell.
struct CellQuantity {
  double value = 0.0;
  std::string_view unit;
};

/// Reads "0.01 sec" and "12,5°". The unit may be any word.
std::optional<CellQuantity> quantityIn(std::string_view cell, DecimalMark mark);

/// Reads a list as Python, NumPy and PyTorch print one: "[1, 2]", "[1. 2.]", "(1, 2)", "['a', 'b']" or
/// "tensor([[1, 2]], device='cuda:0')". Nested lists are flattened. Returns false if the cell is no list.
bool splitList(std::string_view cell, std::vector<std::string_view>& elements);

}  // namespace twinbench

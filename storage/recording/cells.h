#pragma once

#include <optional>
#include <string>
#include <string_view>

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

/// Whether the cell holds a number, and is not merely missing.
bool isNumberCell(std::string_view cell);

struct Heading {
  std::string name;
  std::string unit;
};

/// Reads "angle [deg]", "angle (deg)" and "angle_deg". Round brackets and suffixes count only if they hold a
/// known unit, and a suffix stays part of the name.
Heading parseHeading(std::string_view cell);

/// A cell of a row of units, without its brackets. A dash is no unit.
std::string_view bareUnit(std::string_view cell);

}  // namespace twinbench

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
  std::vector<std::string_view> units;     ///< Empty unless they have a row of their own.
  std::uint32_t firstDataLine = 1;
  std::vector<DecimalMark> marks;          ///< For each column.
  bool synthetic = false;                  ///< A line above the data starts with the word "synthetic".
  std::vector<std::string_view> preamble;  ///< The cells of the lines above the data.
  Warnings warnings;
};

/// Finds the delimiter, the header among any titles and comments, and the decimal marks.
/// Throws InputError if there are no numbers, or if they can be read in two ways.
CsvLayout detectLayout(std::string_view text);

}  // namespace twinbench

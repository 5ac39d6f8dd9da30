#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "storage/recording/cells.h"

namespace twinbench {

struct CsvRow {
  std::uint32_t line = 0;
  bool isComment = false;               ///< It starts with "#", "%" or "//", which its first cell leaves out.
  bool isTerminated = true;             ///< A line end follows it.
  bool isTooLong = false;               ///< It has more than 1 MB, so only its first byte is in `cells`.
  std::vector<std::string_view> cells;  ///< Trimmed, without their quotes; a quote inside is still doubled.
};

/// Removes the first line from `text`, and returns it without its line end.
std::string_view takeLine(std::string_view& text);

/// Splits text into rows and cells after RFC 4180, and passes over rows that hold nothing. A list in square
/// brackets is one cell even without quotes.
class CsvRows {
 public:
  /// `text` has "\n" or "\r\n" line ends, and outlives the rows. A space as `delimiter` stands for any run of
  /// spaces.
  CsvRows(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

  /// False at the end. Throws InputError if the whole text is one row of more than 1 MB.
  bool next(CsvRow& row);

  /// A fast path of `next` for a line of just one plain number or blank for each of `marks`, which starts
  /// with a number. It also gives their values, with NaN for a blank. For any other line it returns false,
  /// and does not advance.
  bool nextPlain(CsvRow& row, const std::vector<DecimalMark>& marks, std::vector<double>& values);

  /// Passes over the lines before `line`.
  void skipTo(std::uint32_t line);

  [[nodiscard]] std::size_t bytesLeft() const { return rest_.size(); }

 private:
  void readRow(CsvRow& row);
  std::string_view takeCell(bool mayBeQuoted);
  void skipSpaces();

  std::string_view rest_;
  char delimiter_;
  std::uint32_t line_ = 1;
};

}  // namespace twinbench

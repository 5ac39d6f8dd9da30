#include "storage/recording/text/csv_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/base/error.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr std::size_t maxRowBytes = 1'000'000;
/// A quote that does not close within this is taken as an ordinary character. Heuristic.
constexpr std::size_t maxQuotedCellBytes = 4096;

bool startsWithSpreadsheetError(std::string_view text) {
  static constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"};
  return std::any_of(errors.begin(), errors.end(),
                     [&](const char* error) { return text.starts_with(error); });
}

/// Where the quoted cell at the start of `text` closes; npos if not within `maxQuotedCellBytes`.
std::size_t closingQuote(std::string_view text) {
  text = text.substr(0, maxQuotedCellBytes);
  std::size_t at = text.find('"', 1);
  while (at != std::string_view::npos && text.substr(at + 1).starts_with('"')) {
    at = text.find('"', at + 2);
  }
  return at;
}

}  // namespace

bool CsvRows::next(CsvRow& row) {
  while (!rest_.empty()) {
    readRow(row);
    if (std::any_of(row.cells.begin(), row.cells.end(),
                    [](std::string_view cell) { return !cell.empty(); })) {
      return true;
    }
  }
  return false;
}

bool CsvRows::nextPlain(CsvRow& row, const std::vector<DecimalMark>& marks, std::vector<double>& values) {
  std::string_view rest = rest_.substr(0, maxRowBytes);
  row.cells.resize(marks.size());
  values.assign(marks.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t i = 0; i < marks.size(); ++i) {
    while (rest.starts_with(' ')) {
      rest.remove_prefix(1);
    }
    const std::size_t length = readPlainNumber(rest, marks[i], values[i]);
    row.cells[i] = rest.substr(0, length);
    rest.remove_prefix(length);
    const bool isLast = i + 1 == marks.size();
    rest.remove_prefix(isLast && rest.starts_with('\r') ? 1 : 0);
    if (!rest.starts_with(isLast ? '\n' : delimiter_) || (i == 0 && length == 0) ||
        (delimiter_ == ',' && marks[i] == DecimalMark::Comma)) {
      return false;
    }
    rest.remove_prefix(1);
  }
  rest_.remove_prefix(rest.data() - rest_.data());
  row.line = line_++;
  row.isComment = false;
  row.isTerminated = true;
  return true;
}

void CsvRows::readRow(CsvRow& row) {
  if (rest_.size() > maxRowBytes && rest_.substr(0, maxRowBytes).find('\n') == std::string_view::npos) {
    throw InputError(fmt::format("line {} is longer than 1 MB, which is the maximum", line_));
  }
  row.cells.clear();
  row.line = line_;
  skipSpaces();
  // A column that is headed "#" alone is no comment.
  row.isComment = (rest_.starts_with('#') || rest_.starts_with('%') || rest_.starts_with("//")) &&
                  !startsWithSpreadsheetError(rest_) &&
                  (delimiter_ == ' ' || !rest_.substr(1).starts_with(delimiter_));
  if (row.isComment) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of("#%/"), rest_.size()));
  }
  for (bool more = true; more;) {
    row.cells.push_back(takeCell(!row.isComment));
    more = rest_.starts_with(delimiter_);
    row.isTerminated = !rest_.empty();
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
  }
  ++line_;
}

std::string_view CsvRows::takeCell(bool mayBeQuoted) {
  skipSpaces();
  const auto endFrom = [this](std::size_t at) {
    while (at < rest_.size() && rest_[at] != delimiter_ && rest_[at] != '\n') {
      ++at;
    }
    return at;
  };
  std::size_t end = endFrom(0);
  std::string_view cell = rest_.substr(0, end);
  const std::size_t close =
      mayBeQuoted && rest_.starts_with('"') ? closingQuote(rest_) : std::string_view::npos;
  if (close != std::string_view::npos && trim(rest_.substr(close + 1, endFrom(close) - close - 1)).empty()) {
    end = endFrom(close);
    cell = rest_.substr(1, close - 1);
    line_ += static_cast<std::uint32_t>(std::count(cell.begin(), cell.end(), '\n'));
  }
  rest_.remove_prefix(end);
  return trim(cell);
}

void CsvRows::skipSpaces() {
  while (rest_.starts_with(' ')) {
    rest_.remove_prefix(1);
  }
}

}  // namespace twinbench

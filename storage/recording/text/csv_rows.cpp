#include "storage/recording/text/csv_rows.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/base/error.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr std::size_t maxRowBytes = 1'000'000;
/// A quote that does not close within this is taken as an ordinary character. Heuristic.
constexpr std::size_t maxQuotedCellBytes = 16'384;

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

/// Where the list at the start of `text` closes; npos if not on its line, or if it starts with no number.
std::size_t closingBracket(std::string_view text) {
  text = text.substr(0, maxQuotedCellBytes);
  if (text.find_first_not_of("[ ") != text.find_first_of("-+.0123456789'")) {
    return std::string_view::npos;
  }
  int depth = 0;
  for (std::size_t at = 0; at < text.size() && text[at] != '\n'; ++at) {
    depth += text[at] == '[' ? 1 : 0;
    if (text[at] == ']' && --depth == 0) {
      return at;
    }
  }
  return std::string_view::npos;
}

}  // namespace

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

void CsvRows::skipTo(std::uint32_t line) {
  for (; line_ < line && !rest_.empty(); ++line_) {
    takeLine(rest_);
  }
}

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
  row.isTooLong = false;
  return true;
}

void CsvRows::readRow(CsvRow& row) {
  row.cells.clear();
  row.line = line_;
  row.isTooLong =
      rest_.size() > maxRowBytes && rest_.substr(0, maxRowBytes).find('\n') == std::string_view::npos;
  if (row.isTooLong) {
    row.cells.push_back(takeLine(rest_).substr(0, 1));
    row.isComment = true;
    if (line_++ == 1 && rest_.empty()) {
      throw InputError("line 1 is longer than 1 MB, which is the maximum");
    }
    return;
  }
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
  const std::size_t bracket = rest_.starts_with('[') ? closingBracket(rest_) : std::string_view::npos;
  std::size_t end = endFrom(bracket == std::string_view::npos ? 0 : bracket);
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

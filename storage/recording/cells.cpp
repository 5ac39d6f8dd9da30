#include "storage/recording/cells.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr std::size_t maxNumberLength = 64;

bool isDigit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// Whether `text` is a whole number in groups of three, such as "-12,345".
bool isGrouped(std::string_view text, char separator) {
  while (!text.empty() && !isDigit(text.front()) && text.front() != separator) {
    text.remove_prefix(1);  // A sign.
  }
  constexpr std::size_t groupDigits = 3;
  constexpr std::size_t stride = groupDigits + 1;  // With the separator.
  const std::size_t first = text.find(separator);
  if (first == 0 || first > groupDigits || text.front() == '0' || (text.size() - first) % stride != 0) {
    return false;
  }
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool expectsSeparator = i >= first && (i - first) % stride == 0;
    if (expectsSeparator ? text[i] != separator : !isDigit(text[i])) {
      return false;
    }
  }
  return true;
}

std::optional<double> parseWith(std::string_view cell, DecimalMark mark) {
  const char decimal = mark == DecimalMark::Point ? '.' : ',';
  const char grouping = mark == DecimalMark::Point ? ',' : '.';
  if (cell.find(grouping) == std::string_view::npos && mark == DecimalMark::Point) {
    return parseNumber(cell);
  }
  if (cell.size() > maxNumberLength) {
    return std::nullopt;
  }
  const std::string_view whole = cell.substr(0, cell.find(decimal));
  std::string plain(whole);
  if (isGrouped(whole, grouping)) {
    std::erase(plain, grouping);
  }
  plain += cell.substr(whole.size());
  if (plain.find(grouping) != std::string::npos) {
    return std::nullopt;
  }
  std::replace(plain.begin(), plain.end(), decimal, '.');
  return parseNumber(plain);
}

/// Reads "1 234,5" and "1'234.5", whose grouping leaves no doubt about the decimal mark.
std::optional<double> parseSpaced(std::string_view cell) {
  if (cell.size() > maxNumberLength) {
    return std::nullopt;
  }
  std::string text(cell);
  for (const std::string_view space : {"\u00A0", "\u202F", "'", "’"}) {
    for (auto at = text.find(space); at != std::string::npos; at = text.find(space)) {
      text.replace(at, space.size(), " ");
    }
  }
  std::replace(text.begin(), text.end(), ',', '.');
  if (!isGrouped(std::string_view(text).substr(0, text.find('.')), ' ') || text.rfind(' ') > text.find('.')) {
    return std::nullopt;
  }
  std::erase(text, ' ');
  return parseNumber(text);
}

DecimalMark otherThan(DecimalMark mark) {
  return mark == DecimalMark::Point ? DecimalMark::Comma : DecimalMark::Point;
}

template <std::size_t Count>
bool isOneOf(std::string_view word, const std::array<std::string_view, Count>& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace

std::optional<DecimalMark> decimalMarkOf(std::string_view cell) {
  if (std::all_of(cell.begin(), cell.end(), isDigit)) {
    return std::nullopt;
  }
  const bool point = parseWith(cell, DecimalMark::Point).has_value();
  if (point == parseWith(cell, DecimalMark::Comma).has_value()) {
    return std::nullopt;
  }
  return point ? DecimalMark::Point : DecimalMark::Comma;
}

std::size_t readPlainNumber(std::string_view text, DecimalMark mark, double& value) {
  const fast_float::parse_options options(fast_float::chars_format::general,
                                          mark == DecimalMark::Point ? '.' : ',');
  const auto [end, error] = fast_float::from_chars_advanced(text.begin(), text.end(), value, options);
  return error == std::errc() && std::isfinite(value) ? end - text.begin() : 0;
}

std::optional<double> cellValue(std::string_view cell, DecimalMark mark) {
  if (cell.ends_with(';')) {  // ODrive's logs and MATLAB's matrices end a row with it.
    cell.remove_suffix(1);
  }
  if (double value = 0.0; !cell.empty() && readPlainNumber(cell, mark, value) == cell.size()) {
    return value;
  }
  std::optional<double> number = parseWith(cell, mark);
  if (!number) {
    number = parseWith(cell, otherThan(mark));
  }
  if (!number) {
    number = parseSpaced(cell);
  }
  // A spreadsheet's formats for accounts write −1.5 as "(1.5)" or "1.5-".
  const std::size_t brackets = cell.starts_with('(') && cell.ends_with(')') ? 1 : 0;
  if (!number && cell.size() > 1 && (brackets > 0 || cell.ends_with('-')) && isDigit(cell[brackets]) &&
      isDigit(cell[cell.size() - 2]) && cell.find(' ') == std::string_view::npos) {
    return cellValue('-' + std::string(cell.substr(brackets, cell.size() - brackets - 1)), mark);
  }
  if (number) {
    return std::isinf(*number) ? std::nullopt : number;
  }
  static constexpr std::array<std::string_view, 10> missing{"",     "-",    "--",   "na", "n/a",
                                                            "#n/a", "null", "none", "–",  "—"};
  const std::string word = lowerCase(cell.substr(0, maxNumberLength));
  if (isOneOf(word, missing)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  if (word == "true" || word == "false") {
    return word == "true" ? 1.0 : 0.0;
  }
  return std::nullopt;
}

bool isSummaryLabel(std::string_view cell) {
  static constexpr std::array<std::string_view, 6> words{"total", "sum", "mean", "average", "min", "max"};
  return isOneOf(lowerCase(cell.substr(0, maxNumberLength)), words);
}

bool isNumberCell(std::string_view cell) {
  const std::optional<double> value = cellValue(cell, DecimalMark::Point);
  return value && !std::isnan(*value);
}

std::optional<CellQuantity> quantityIn(std::string_view cell, DecimalMark mark) {
  double value = 0.0;
  std::size_t length = readPlainNumber(cell.substr(cell.starts_with('+') ? 1 : 0), mark, value);
  if (length == 0 || cell.size() > 2 * maxNumberLength) {
    return std::nullopt;
  }
  length =
      std::min(cell.find_first_not_of("0123456789.,", length + (cell.starts_with('+') ? 1 : 0)), cell.size());
  const std::optional<double> number = cellValue(cell.substr(0, length), mark);
  const std::string_view unit = trim(cell.substr(length));
  return number && !unit.empty() && unit.find_first_of("0123456789/*.:-+)(") != 0
             ? std::optional(CellQuantity{*number, unit})
             : std::nullopt;
}

bool splitList(std::string_view cell, std::vector<std::string_view>& elements) {
  elements.clear();
  if (const std::size_t open = cell.find('[');
      open != std::string_view::npos && (cell.starts_with("array(") || cell.starts_with("tensor("))) {
    cell = cell.substr(open, cell.rfind(']') + 1 - open);
  }
  // "(0,5)" is a negative number in an accountant's spreadsheet.
  const bool isTuple =
      cell.starts_with('(') && cell.ends_with(')') && cell.find(", ") != std::string_view::npos;
  if (!isTuple && !(cell.starts_with('[') && cell.ends_with(']'))) {
    return false;
  }
  const auto separates = [](char letter) {
    return static_cast<unsigned char>(letter) <= ' ' || letter == ',' || letter == ';' || letter == '[' ||
           letter == ']' || letter == '(' || letter == ')';
  };
  for (std::size_t at = 0; at < cell.size(); ++at) {
    if (cell[at] == '\'' || cell[at] == '"') {
      const std::size_t start =
          std::min(cell.find_first_not_of(cell[at], at), cell.size());  // CSV doubles it.
      const std::size_t end = std::min(cell.find(cell[at], start), cell.size());
      elements.push_back(cell.substr(start, end - start));
      at = std::min(cell.find_first_not_of(cell[at], end), cell.size()) - 1;
    } else if (!separates(cell[at])) {
      const auto* const end = std::find_if(cell.begin() + at, cell.end(), separates);
      if (end == cell.end() || *end != '(') {  // As it does after the "np.float64" of "np.float64(1.5)".
        elements.emplace_back(cell.begin() + at, end);
      }
      at = static_cast<std::size_t>(end - cell.begin());
    }
  }
  return true;
}

}  // namespace twinbench

#include "storage/recording/text/csv_header.h"

#include <algorithm>
#include <functional>
#include <set>

#include <ranges>
#include "core/base/text.h"
#include "core/base/units.h"
#include "storage/recording/headings.h"

namespace twinbench {
namespace {

// The rules are majority votes, so that a few odd rows or cells do not decide.
bool isMoreThanHalf(std::size_t part, std::size_t whole) {
  return 2 * part > whole;
}

bool isUnitCell(std::string_view cell) {
  return (isAnyUnit(bareUnit(cell)) || cell.starts_with('[') || (!cell.empty() && bareUnit(cell).empty())) &&
         (cell == "[1]" || cell == "(1)" || !holdsValue(cell));
}

/// Whether `below` has a cell for each of the row's, which may be blank, and no more.
bool fitsBelow(const SampledRow& row, const SampledRow& below) {
  return below.width <= row.width && below.cells.size() >= row.width;
}

/// Whether the row is headings of which some are numbers: those count up from 0 or 1, or units follow.
bool hasNumberedHeadings(const SampledRow& row, const SampledRow& below) {
  if (row.startsWithValue || !fitsBelow(row, below)) {
    return false;
  }
  if (isUnitsRow(below, row)) {
    return true;
  }
  std::vector<double> numbers;
  for (const std::string_view cell : row.cells) {
    if (const std::optional<double> number = parseNumber(cell)) {
      numbers.push_back(*number);
    }
  }
  return below.startsWithValue && numbers.size() == row.numberCells &&
         (numbers.front() == 0 || numbers.front() == 1) &&
         std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) == numbers.end();
}

/// Whether the row's numbers all lie beyond the table below it, and a unit lies above that table.
bool hasSettingsBesideUnits(const SampledRow& row, const SampledRow& below) {
  const auto end = row.cells.begin() + static_cast<std::ptrdiff_t>(std::min(below.width, row.cells.size()));
  return below.isData() && std::none_of(row.cells.begin(), end, isNumberCell) &&
         std::any_of(row.cells.begin(), end, isUnitCell);
}

/// Whether the row has no number before a blank column, which a name and its value follow.
bool hasSettingsBesideHeadings(const SampledRow& row, const SampledRow& below) {
  const auto gap = std::ranges::find(row.cells, "");
  const auto column = static_cast<std::size_t>(gap - row.cells.begin());
  return column > 1 && column + 2 < row.width && below.isData() && below.startsWithValue &&
         (column >= below.width || below.cells[column].empty()) &&
         std::none_of(row.cells.begin(), gap + 2, isNumberCell);
}

/// Whether the row says more of each column, and is neither its heading nor its unit: a type, or how a
/// logger took the sample.
bool describesColumns(const SampledRow& row) {
  constexpr std::string_view words =
      " float double single real lreal int uint dint long short byte char bool boolean string str text "
      "number "
      "integer datetime f i u smp avg min max tot std ";
  return row.numberCells == 0 && std::ranges::all_of(row.cells, [&](std::string_view cell) {
           const std::string word = lowerCase(cell.substr(0, cell.find_first_of("0123456789")));
           return cell.empty() || (cell.size() > 2 && words.find(' ' + word + ' ') != std::string_view::npos);
         });
}

/// pandas names its index on a row of its own, below a blank heading.
bool namesIndex(const SampledRow& row, const SampledRow& header) {
  return row.numberCells == 0 && row.width == 1 && row.cells.size() == header.cells.size() &&
         header.cells.front().empty();
}

void markTextRows(RowSample& rows) {
  for (std::size_t i = 0; i + 1 < rows.size() && !(rows[i].isData() && rows[i].startsWithValue); ++i) {
    SampledRow& row = rows[i];
    const bool followsHeadings = i > 0 && !rows[i - 1].isData() && rows[i - 1].width == row.width;
    if (row.isData() && followsHeadings && hasSettingsBesideUnits(row, rows[i + 1])) {
      row.numberCells = 0;
      row.filledCells = rows[i + 1].filledCells;
    } else if (row.isData() && ((!followsHeadings && hasNumberedHeadings(row, rows[i + 1])) ||
                                hasSettingsBesideHeadings(row, rows[i + 1]))) {
      row.numberCells = 0;
    }
  }
}

bool namesTime(const SampledRow& row) {
  return std::ranges::any_of(row.cells, [](std::string_view cell) {
    const std::string name = lowerCase(parseHeading(cell).name);
    return name == "t" || name.starts_with("time");
  });
}

/// Whether `rows[index]` heads a table that has nothing to do with the candidate's, and is no remark in it.
bool headsUnrelatedTable(const RowSample& rows, std::size_t index, const SampledRow& candidate) {
  const SampledRow& row = rows[index];
  const auto below = std::find_if(rows.begin() + static_cast<std::ptrdiff_t>(index), rows.end(),
                                  std::mem_fn(&SampledRow::isData));
  const bool sharesHeading = std::ranges::any_of(row.cells, [&](std::string_view cell) {
    return !cell.empty() && std::ranges::find(candidate.cells, cell) != candidate.cells.end();
  });
  return !sharesHeading && below != rows.end() && fitsBelow(row, *below) && !namesTime(candidate) &&
         (row.width != candidate.width || row.line > rows[index - 1].line + 1 || namesTime(row));
}

/// The table that a candidate header would have under it.
struct TableBelow {
  std::size_t numberCells = 0;  ///< The candidate's score; 0 for a title or the top of settings.
  std::size_t maxNumbersInRow = 0;
};

TableBelow measureTableBelow(const RowSample& rows, const SampledRow& candidate, std::size_t firstBelow) {
  constexpr std::size_t maxHeadersTried = 8;  // Bounds the work on a table full of remarks.
  TableBelow table;
  bool onlyKeyValueRows = true;  // Each data row so far starts with a word, as "Gain, 5" does.
  std::size_t numbersAboveNextHeader = 0;
  for (std::size_t i = firstBelow, tried = 0; i < rows.size(); ++i) {
    const SampledRow& row = rows[i];
    const bool looksLikeHeader = !row.isComment && row.filledCells > 1;
    if (row.isData()) {
      table.numberCells += row.numberCells;
      table.maxNumbersInRow = std::max(table.maxNumbersInRow, row.numberCells);
      onlyKeyValueRows =
          onlyKeyValueRows && !row.startsWithValue && !cellValue(row.cells.front(), DecimalMark::Point);
    } else if (looksLikeHeader && table.numberCells == 0) {
      break;  // The candidate is a title.
    } else if (looksLikeHeader && row.cells != candidate.cells &&
               (onlyKeyValueRows || (tried++ < maxHeadersTried && headsUnrelatedTable(rows, i, candidate)))) {
      numbersAboveNextHeader = table.numberCells;
    }
  }
  if (numbersAboveNextHeader > 0 &&
      isMoreThanHalf(table.numberCells - numbersAboveNextHeader, table.numberCells)) {
    table.numberCells = 0;
  }
  return table;
}

/// A header may leave some columns unnamed. A comment is more often prose, so it must name them all.
bool isWideEnough(const SampledRow& candidate, const TableBelow& table) {
  return candidate.isComment ? candidate.filledCells >= table.maxNumbersInRow
                             : isMoreThanHalf(candidate.filledCells, table.maxNumbersInRow);
}

/// Joins the words, with a new heading at each for which `startsHeading` holds.
std::vector<std::string> joinWords(const std::vector<std::string_view>& words,
                                   const std::function<bool(std::size_t)>& startsHeading) {
  std::vector<std::string> headings;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i == 0 || startsHeading(i)) {
      headings.emplace_back(words[i]);
    } else {
      headings.back().append(" ").append(words[i]);
    }
  }
  return headings;
}

}  // namespace

bool isUnitsRow(const SampledRow& row, const SampledRow& header) {
  if (row.numberCells > 0) {
    return false;
  }
  const auto unitCells = static_cast<std::size_t>(std::ranges::count_if(row.cells, isUnitCell));
  // "millis,angle" below a remark is headings.
  const bool isHeadings = 2 * unitCells == row.filledCells && !row.cells.empty() &&
                          isUnitOfKind(row.cells.front(), "s") && !namesTime(header);
  return header.filledCells >= row.filledCells && 2 * unitCells >= row.filledCells && !isHeadings;
}

HeaderRows rowsOfHeader(const RowSample& rows, std::size_t header) {
  constexpr std::size_t maxRows = 4;
  HeaderRows found{.end = header + 1};
  for (; found.end < std::min(rows.size(), header + maxRows); ++found.end) {
    const SampledRow& row = rows[found.end];
    if (namesIndex(row, rows[header])) {
      found.indexName = row.cells.front();
    } else if (found.units == nullptr && isUnitsRow(row, rows[header])) {
      found.units = &row;
    } else if (row.cells.size() != rows[header].cells.size() || !describesColumns(row)) {
      break;
    }
  }
  return found;
}

std::vector<std::string> groupedHeadings(const SampledRow& above, const SampledRow& header) {
  std::vector<std::string> headings;
  std::set<std::string_view> plain;
  std::set<std::string> joined;
  std::string_view group;
  for (std::size_t i = 0; i < header.width && above.cells.size() == header.cells.size(); ++i) {
    group = above.cells[i].empty() ? group : above.cells[i];  // A merged cell is saved in its first column.
    const std::string_view own = header.cells[i];
    headings.push_back(std::string(group) + (group.empty() || own.empty() ? "" : "/") + std::string(own));
    plain.insert(own);
    joined.insert(headings.back());
  }
  const bool tellsApart = plain.size() < header.width && joined.size() == header.width;
  return tellsApart && !above.isData() && above.line + 1 == header.line ? headings
                                                                        : std::vector<std::string>();
}

std::vector<std::string_view> unitsIn(const SampledRow& row) {
  std::vector<std::string_view> units = row.cells;
  units.front() = trim(units.front().substr(units.front().find(':') + 1));
  return units;
}

bool isUnitsRowAbove(const SampledRow& row, const SampledRow& header) {
  return row.width == header.width && row.width > 1 && row.filledCells == row.width &&
         std::ranges::all_of(unitsIn(row) | std::views::take(row.width), isUnitCell);
}

std::optional<std::size_t> findHeader(RowSample& rows) {
  markTextRows(rows);
  std::optional<std::size_t> best;
  std::size_t bestScore = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const SampledRow& candidate = rows[i];
    if (candidate.numberCells > 0) {
      continue;
    }
    const TableBelow table = measureTableBelow(rows, candidate, rowsOfHeader(rows, i).end);
    const std::size_t score = table.numberCells;
    const bool winsTie = best && score == bestScore && candidate.filledCells > rows[*best].cells.size();
    if (isWideEnough(candidate, table) && (score > bestScore || winsTie)) {
      bestScore = score;
      best = i;
    }
  }
  return best;
}

std::vector<std::string> alignedHeadings(std::string_view text, const CsvRow& header, const CsvRow& data) {
  std::vector<std::string_view> words = header.cells;
  std::vector<std::string_view> cells = data.cells;
  std::erase(words, "");
  std::erase(cells, "");
  const auto spanOf = [&](std::string_view cell) {  // In characters from the start of its line.
    const auto at = static_cast<std::size_t>(cell.data() - text.data());
    const auto widthOf = [](std::string_view piece) {
      return std::ranges::count_if(piece, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
    };
    const std::ptrdiff_t from = widthOf(text.substr(0, at).substr(text.rfind('\n', at) + 1));
    return std::pair(from, from + widthOf(cell));
  };
  std::set<std::ptrdiff_t> starts;
  std::set<std::ptrdiff_t> ends;
  for (const std::string_view cell : cells) {
    starts.insert(spanOf(cell).first);
    ends.insert(spanOf(cell).second);
  }
  const auto continuesBrackets = [&](std::size_t word) {
    const std::string_view before(words.front().begin(), words[word].begin());
    const std::size_t last = before.find_last_of("()[]");
    return words[word].find_first_of("([") == 0 ||
           (last != std::string_view::npos && (before[last] == '(' || before[last] == '['));
  };
  const auto followsEnd = [&](std::size_t word) { return ends.contains(spanOf(words[word - 1]).second); };
  // pandas prints the rows' numbers under no heading, and each other heading flush right.
  if (spanOf(cells.front()) == std::pair<std::ptrdiff_t, std::ptrdiff_t>(0, 1) && cells.front() == "0" &&
      spanOf(words.front()).first > 1 && spanOf(words.back()).second == *ends.rbegin()) {
    if (std::vector<std::string> headings = joinWords(words, followsEnd);
        headings.size() + 1 == cells.size()) {
      headings.insert(headings.begin(), "row");
      return headings;
    }
  }
  if (words.size() <= cells.size()) {
    return {};
  }
  const std::vector<std::function<bool(std::size_t)>> rules{
      [&](std::size_t word) { return words[word].begin() - words[word - 1].end() > 1; },
      [&](std::size_t word) { return !continuesBrackets(word); },
      [&](std::size_t word) { return starts.contains(spanOf(words[word]).first); }, followsEnd};
  for (const auto& rule : rules) {
    if (std::vector<std::string> headings = joinWords(words, rule); headings.size() == cells.size()) {
      return headings;
    }
  }
  return {};
}

}  // namespace twinbench

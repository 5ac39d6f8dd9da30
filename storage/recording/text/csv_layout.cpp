#include "storage/recording/text/csv_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/text/csv_rows.h"

namespace twinbench {
namespace {

// The steps are those of `detectLayout`, in the header.

/// Limits on the sample, which bound the time and memory for a long or a wide file. Both are heuristic.
constexpr std::size_t maxSampledRows = 500;
constexpr std::size_t maxSampledCells = 200'000;

/// In order of preference. The comma comes late because it may be the decimal mark, and the space last
/// because it may be padding.
constexpr std::array delimiterCandidates{'\t', ';', '|', ',', ' '};

// The rules are majority votes, so that a few odd rows or cells do not decide.

bool isMoreThanHalf(std::size_t part, std::size_t whole) {
  return 2 * part > whole;
}

bool isAtLeastHalf(std::size_t part, std::size_t whole) {
  return 2 * part >= whole;
}

/// A row near the top of the file, with counts of its cells.
struct SampledRow : CsvRow {
  std::size_t filledCells = 0;
  std::size_t numberCells = 0;  ///< At least 1 if the row starts with a clock time.

  [[nodiscard]] bool isData() const { return !isComment && numberCells > 0; }
};

/// Whether the row starts with a clock time, which makes it a sample even if its values are missing.
bool startsWithClockTime(const CsvRow& row) {
  return row.cells.size() > 1 && !row.isComment && parseClockTime(row.cells.front());
}

std::vector<SampledRow> sampleRows(std::string_view text, char delimiter) {
  std::vector<SampledRow> rows;
  CsvRows reader(text, delimiter);
  std::size_t cells = 0;
  for (CsvRow row; rows.size() < maxSampledRows && cells < maxSampledCells && reader.next(row);) {
    const auto count = [&](auto test) {
      return static_cast<std::size_t>(std::count_if(row.cells.begin(), row.cells.end(), test));
    };
    const std::size_t numbers = std::max<std::size_t>(count(isNumberCell), startsWithClockTime(row) ? 1 : 0);
    rows.push_back({row, count([](std::string_view cell) { return !cell.empty(); }), numbers});
    cells += row.cells.size();
  }
  return rows;
}

/// Step 1. The highest count need not win: a comma also splits every row that has a decimal comma.
char detectDelimiter(std::string_view text) {
  std::array<std::size_t, delimiterCandidates.size()> splitRows{};
  for (std::size_t i = 0; i < delimiterCandidates.size(); ++i) {
    const std::vector<SampledRow> rows = sampleRows(text, delimiterCandidates[i]);
    splitRows[i] =
        static_cast<std::size_t>(std::count_if(rows.begin(), rows.end(), [](const SampledRow& row) {
          return row.isData() && row.cells.size() > 1;
        }));
  }
  const std::size_t maxSplitRows = *std::max_element(splitRows.begin(), splitRows.end());
  for (std::size_t i = 0; i < delimiterCandidates.size(); ++i) {
    if (isMoreThanHalf(splitRows[i], maxSplitRows)) {
      return delimiterCandidates[i];
    }
  }
  return ',';
}

/// Step 3. Half of the cells suffice, since a file may use units that are not known here.
bool isUnitsRow(const SampledRow& row, const SampledRow& header) {
  const auto unitCells = std::count_if(row.cells.begin(), row.cells.end(), [](std::string_view cell) {
    return isUnit(bareUnit(cell)) || cell.starts_with('[') || cell == "-";
  });
  return row.numberCells == 0 && header.filledCells >= row.filledCells &&
         isAtLeastHalf(static_cast<std::size_t>(unitCells), row.filledCells);
}

/// The table that a candidate header would have under it.
struct TableBelow {
  std::size_t numberCells = 0;  ///< The candidate's score; 0 for a title or the top of keys and values.
  std::size_t maxNumbersInRow = 0;
};

/// Step 2: counts the numbers from `rows[firstBelow]` on.
TableBelow measureTableBelow(const std::vector<SampledRow>& rows, const SampledRow& candidate,
                             std::size_t firstBelow) {
  TableBelow table;
  bool onlyKeyValueRows = true;  // Each data row so far starts with a word, as "Gain, 5" does.
  std::size_t numbersAboveNextHeader = 0;
  for (std::size_t i = firstBelow; i < rows.size(); ++i) {
    const SampledRow& row = rows[i];
    const bool looksLikeHeader = !row.isComment && row.filledCells > 1;
    if (row.isData()) {
      table.numberCells += row.numberCells;
      table.maxNumbersInRow = std::max(table.maxNumbersInRow, row.numberCells);
      onlyKeyValueRows =
          onlyKeyValueRows && !cellValue(row.cells.front(), DecimalMark::Point) && !startsWithClockTime(row);
    } else if (looksLikeHeader && table.numberCells == 0) {
      break;  // The candidate is a title.
    } else if (looksLikeHeader && onlyKeyValueRows && row.cells != candidate.cells) {
      numbersAboveNextHeader = table.numberCells;
    }
  }
  if (numbersAboveNextHeader > 0 &&
      isMoreThanHalf(table.numberCells - numbersAboveNextHeader, table.numberCells)) {
    table.numberCells = 0;  // The candidate heads keys and values, and the real table comes later.
  }
  return table;
}

/// Step 2. A header may leave some columns unnamed. A comment is more often prose, so it must name them all.
bool isWideEnough(const SampledRow& candidate, const TableBelow& table) {
  return candidate.isComment ? candidate.filledCells >= table.maxNumbersInRow
                             : isMoreThanHalf(candidate.filledCells, table.maxNumbersInRow);
}

/// Steps 2 and 3. Sets the headings, the units and the first data line, unless the file has no header.
void findHeader(const std::vector<SampledRow>& rows, CsvLayout& layout) {
  std::size_t bestScore = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const SampledRow& candidate = rows[i];
    if (candidate.numberCells > 0) {
      continue;
    }
    const bool hasUnitsRow = i + 1 < rows.size() && isUnitsRow(rows[i + 1], candidate);
    const std::size_t firstBelow = hasUnitsRow ? i + 2 : i + 1;
    const TableBelow table = measureTableBelow(rows, candidate, firstBelow);
    const std::size_t score = table.numberCells;
    const bool winsTie = score == bestScore && candidate.filledCells > layout.headings.size();
    if (isWideEnough(candidate, table) && score > 0 && (score > bestScore || winsTie)) {
      bestScore = score;
      layout.headings = candidate.cells;
      layout.units = hasUnitsRow ? rows[i + 1].cells : std::vector<std::string_view>();
      layout.firstDataLine = rows[firstBelow].line;
    }
  }
}

/// What a table's cells show of its decimal marks.
struct DecimalMarkEvidence {
  std::vector<std::optional<DecimalMark>> columnMarks;  ///< From each column's first unambiguous cell.
  std::optional<DecimalMark> firstMark;                 ///< From the first unambiguous cell of any column.
  std::vector<std::string> ambiguities;  ///< For each column, a message on its first cell such as "1,234".

  void add(std::size_t column, std::string_view cell, std::uint32_t line) {
    std::optional<DecimalMark>& mark = columnMarks[column];
    if (mark) {
      return;
    }
    mark = decimalMarkOf(cell);
    if (!firstMark) {
      firstMark = mark;
    }
    if (!mark && ambiguities[column].empty() && cell.find(',') != std::string_view::npos &&
        isNumberCell(cell)) {
      ambiguities[column] =
          fmt::format("line {}: {} may have a decimal comma or a thousands separator", line, inQuotes(cell));
    }
  }

  [[nodiscard]] bool isComplete() const {
    return std::count(columnMarks.begin(), columnMarks.end(), std::nullopt) == 0;
  }
};

/// Reads rows until every column has shown its mark, or the text ends.
DecimalMarkEvidence scanDecimalMarks(std::string_view text, const CsvLayout& layout) {
  DecimalMarkEvidence evidence;
  evidence.columnMarks.resize(layout.columns);
  evidence.ambiguities.resize(layout.columns);
  CsvRows reader(text, layout.delimiter);
  for (CsvRow row; !evidence.isComplete() && reader.next(row);) {
    if (row.line < layout.firstDataLine || row.isComment) {
      continue;
    }
    for (std::size_t i = 0; i < std::min(row.cells.size(), layout.columns); ++i) {
      evidence.add(i, row.cells[i], row.line);
    }
  }
  return evidence;
}

/// Step 4.
void findDecimalMarks(std::string_view text, CsvLayout& layout) {
  layout.marks.assign(layout.columns, DecimalMark::Point);
  if (text.find(layout.delimiter == ',' ? '"' : ',') == std::string_view::npos) {
    return;  // No cell holds a comma. Where commas delimit, only a quoted cell could.
  }
  const auto [columnMarks, firstMark, ambiguities] = scanDecimalMarks(text, layout);
  for (std::size_t i = 0; i < layout.columns; ++i) {
    layout.marks[i] = columnMarks[i].value_or(firstMark.value_or(DecimalMark::Point));
    if (!firstMark && !ambiguities[i].empty()) {
      throw InputError(ambiguities[i] + "; save it with decimal points");
    }
    if (!columnMarks[i] && !ambiguities[i].empty() && firstMark == DecimalMark::Point) {
      layout.warnings.push_back(Finding::warning(
          "uncertain-scale", "",
          ambiguities[i] + ". It is read as thousands, since another column has decimal points"));
    }
  }
}

}  // namespace

CsvLayout detectLayout(std::string_view text) {
  CsvLayout layout{.delimiter = detectDelimiter(text)};
  const std::vector<SampledRow> rows = sampleRows(text, layout.delimiter);
  const auto firstData =
      std::find_if(rows.begin(), rows.end(), [](const SampledRow& row) { return row.isData(); });
  if (firstData == rows.end()) {
    throw InputError("has no rows of numbers; a recording is a CSV file with one column for each channel");
  }
  layout.firstDataLine = firstData->line;
  findHeader(rows, layout);
  layout.columns = layout.headings.empty() ? firstData->cells.size() : layout.headings.size();
  checkSize(layout.columns, 0);
  layout.synthetic = std::any_of(rows.begin(), rows.end(), [&](const SampledRow& row) {
    return row.line < layout.firstDataLine && row.cells != layout.headings &&
           lowerCase(row.cells.front()).starts_with("synthetic");
  });
  for (auto row = rows.begin(); row != rows.end() && row->line < layout.firstDataLine; ++row) {
    layout.preamble.insert(layout.preamble.end(), row->cells.begin(), row->cells.end());
  }
  findDecimalMarks(text, layout);
  return layout;
}

}  // namespace twinbench

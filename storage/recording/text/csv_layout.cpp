#include "storage/recording/text/csv_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "core/base/text.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/text/csv_header.h"

namespace twinbench {
namespace {

// The steps are those of `detectLayout`, in the header.

/// In order of preference. The comma comes late because it may be the decimal mark, and the space last
/// because it may be padding.
constexpr std::array delimiterCandidates{'\t', ';', '|', ',', ' '};

/// Step 1. The highest count need not win: a comma also splits every row that has a decimal comma.
char detectDelimiter(std::string_view text, std::uint32_t fromLine) {
  std::array<std::ptrdiff_t, delimiterCandidates.size()> splitRows{};
  for (std::size_t i = 0; i < delimiterCandidates.size(); ++i) {
    splitRows[i] =
        std::ranges::count_if(sampleRows(text, delimiterCandidates[i], fromLine),
                              [](const SampledRow& row) { return row.isData() && row.cells.size() > 1; });
  }
  for (std::size_t i = 0; i < delimiterCandidates.size(); ++i) {
    if (2 * splitRows[i] > std::ranges::max(splitRows)) {
      return delimiterCandidates[i];
    }
  }
  return ',';
}

/// Where the table starts, as far as the user has said, since that may lie beyond a sample from line 1.
std::uint32_t topLineOf(const TableLayout& stated) {
  constexpr std::uint32_t headerAndUnits = 2;  // Lines.
  const std::uint32_t top = stated.headerLine > 0U
                                ? stated.headerLine.value_or(1)
                                : std::max(stated.firstLine.value_or(0), headerAndUnits + 1) - headerAndUnits;
  return stated.unitsLine > 0U ? std::min(top, stated.unitsLine.value_or(1)) : top;
}

/// The row on a line that the user has stated; null for line 0.
const SampledRow* rowOnLine(const RowSample& rows, std::uint32_t line, std::string_view key) {
  const auto row = std::ranges::find(rows, line, &SampledRow::line);
  if (line != 0 && row == rows.end()) {
    throw InputError(
        fmt::format("{} = {}: that line is blank, or is not at the top of the table", key, line));
  }
  return line == 0 ? nullptr : &*row;
}

std::uint32_t firstLineWithNoHeader(const RowSample& rows) {
  const std::size_t usual = usualCellsIn(rows, 1);
  const auto isUsual = [&](const SampledRow& row) { return row.isData() && row.cells.size() == usual; };
  const auto withValue =
      std::ranges::count_if(rows, [&](auto& row) { return isUsual(row) && row.startsWithValue; });
  const bool startsWithValue = 2 * withValue > std::ranges::count_if(rows, isUsual);
  return std::ranges::find_if(rows,
                              [&](const SampledRow& row) {
                                return isUsual(row) &&
                                       (row.startsWithValue || !startsWithValue || row.cells.front().empty());
                              })
      ->line;
}

/// 0 if no row beside `header`, which is one of `rows`, holds its units.
std::uint32_t unitsLineOf(const RowSample& rows, const SampledRow* header) {
  if (const SampledRow* units = rowsOfHeader(rows, header - rows.data()).units) {
    return units->line;
  }
  return header != &rows.front() && isUnitsRowAbove(header[-1], *header) ? header[-1].line : 0;
}

/// The headings that several rows make up; empty if the header's own will do.
std::vector<std::string> joinedHeadings(const RowSample& rows, const SampledRow* header) {
  std::vector<std::string> headings;
  if (header != &rows.front()) {
    headings = groupedHeadings(header[-1], *header);
  }
  if (const std::string_view name = rowsOfHeader(rows, header - rows.data()).indexName; !name.empty()) {
    if (headings.empty()) {
      headings.assign(header->cells.begin(), header->cells.end());
    }
    headings.front() = name;
  }
  return headings;
}

/// Step 2: fills in the lines of `layout.chosen`, and takes their cells.
void findLines(RowSample& rows, CsvLayout& layout) {
  TableLayout& chosen = layout.chosen;
  const std::optional<std::size_t> guessed = findHeader(rows);
  if (!chosen.headerLine) {
    const bool isAboveData = guessed && rows[*guessed].line < chosen.firstLine.value_or(UINT32_MAX);
    chosen.headerLine = isAboveData ? rows[*guessed].line : 0;
  }
  const SampledRow* header = rowOnLine(rows, *chosen.headerLine, "header_line");
  if (!chosen.unitsLine) {
    chosen.unitsLine = header != nullptr ? unitsLineOf(rows, header) : 0;
  }
  const SampledRow* units = rowOnLine(rows, *chosen.unitsLine, "units_line");
  const std::uint32_t lastAbove = std::max(*chosen.headerLine, *chosen.unitsLine);
  auto below = std::ranges::upper_bound(rows, lastAbove, {}, &SampledRow::line);
  if (header != nullptr) {
    const std::size_t end = rowsOfHeader(rows, header - rows.data()).end;
    below = std::max(below, rows.begin() + static_cast<std::ptrdiff_t>(end));
    if (chosen.columns.empty() && layout.delimiter != ' ') {
      chosen.columns = joinedHeadings(rows, header);
    }
  }
  if (std::none_of(below, rows.end(), std::mem_fn(&SampledRow::isData)) && !chosen.firstLine) {
    throw InputError("has no rows of numbers; a recording is a CSV file with one column for each channel");
  }
  if (!chosen.firstLine) {
    chosen.firstLine = lastAbove > 0 ? below->line : firstLineWithNoHeader(rows);
  }
  layout.firstDataLine = std::max(*chosen.firstLine, lastAbove + 1);
  layout.headerCells = header != nullptr ? header->cells : std::vector<std::string_view>();
  layout.units = units != nullptr ? unitsIn(*units) : std::vector<std::string_view>();
}

void findHeadings(std::string_view text, const RowSample& rows, CsvLayout& layout) {
  const auto data = std::ranges::find_if(rows, [&](const SampledRow& row) {
    return row.line >= layout.firstDataLine && row.isData() && row.cells.size() == layout.usualCells;
  });
  const auto words =
      static_cast<std::size_t>(std::ssize(layout.headerCells) - std::ranges::count(layout.headerCells, ""));
  std::vector<std::string>& stated = layout.chosen.columns;
  if (stated.empty() && layout.delimiter == ' ' && data != rows.end() && words > 0 && data->filledCells > 0) {
    stated = alignedHeadings(text, {.cells = layout.headerCells}, *data);
    if (stated.empty() && words > data->filledCells) {
      layout.warnings.push_back(Finding::warning(
          "table-layout", "",
          fmt::format(
              "line {}: the header has {} words over {} columns, and each word is taken as a heading. "
              "If some belong together, give the `columns`",
              layout.chosen.headerLine.value_or(0), words, data->filledCells)));
    }
  }
  layout.headings = stated.empty()
                        ? std::vector<std::string>(layout.headerCells.begin(), layout.headerCells.end())
                        : stated;
  layout.columns = layout.headings.empty() || !stated.empty() ? std::max(layout.usualCells, stated.size())
                                                              : layout.headings.size();
  checkSize(layout.columns, 0);
  if (layout.columns == 0) {
    throw InputError(fmt::format("has no rows of numbers from line {} on", layout.firstDataLine));
  }
}

/// A column holds lists if more of its cells are lists than plain numbers.
void findLists(const RowSample& rows, CsvLayout& layout) {
  std::vector<int> votes(layout.columns);
  std::vector<std::string_view> elements;
  for (const SampledRow& row : rows) {
    for (std::size_t i = 0; row.line >= layout.firstDataLine && i < std::min(row.width, votes.size()); ++i) {
      if (!row.isComment && splitList(row.cells[i], elements)) {
        ++votes[i];
      } else if (isNumberCell(row.cells[i])) {
        --votes[i];
      }
    }
  }
  for (const int lead : votes) {
    layout.holdsLists.push_back(lead > 0);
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
    if (const std::optional<CellQuantity> quantity = quantityIn(cell, DecimalMark::Point)) {
      cell = trim(cell.substr(0, cell.size() - quantity->unit.size()));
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
  for (std::size_t i = 0; i < layout.columns; ++i) {
    if (layout.holdsLists[i]) {
      evidence.columnMarks[i] = DecimalMark::Point;
    }
  }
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

/// Step 3.
void findDecimalMarks(std::string_view text, CsvLayout& layout) {
  layout.marks.assign(layout.columns, DecimalMark::Point);
  if (const std::string& stated = layout.chosen.decimal; !stated.empty()) {
    for (std::size_t i = 0; i < layout.columns; ++i) {
      layout.marks[i] =
          stated[std::min(i, stated.size() - 1)] == ',' ? DecimalMark::Comma : DecimalMark::Point;
    }
    return;
  }
  layout.chosen.decimal = ".";
  if (text.find(layout.delimiter == ',' ? '"' : ',') == std::string_view::npos) {
    return;  // No cell holds a comma. Where commas delimit, only a quoted cell could.
  }
  const auto [columnMarks, firstMark, ambiguities] = scanDecimalMarks(text, layout);
  std::string marks;
  bool isInDoubt = false;
  for (std::size_t i = 0; i < layout.columns; ++i) {
    layout.marks[i] = columnMarks[i].value_or(firstMark.value_or(DecimalMark::Point));
    marks += layout.marks[i] == DecimalMark::Point ? '.' : ',';
    if (!firstMark && !ambiguities[i].empty()) {
      throw InputError(ambiguities[i] + "; give the `decimal` mark, or save it with decimal points");
    }
    if (!columnMarks[i] && !ambiguities[i].empty() && firstMark == DecimalMark::Point) {
      isInDoubt = true;
      layout.warnings.push_back(Finding::warning(
          "uncertain-scale", "",
          ambiguities[i] + ". It is read as thousands, since another column has decimal points"));
    }
  }
  // The last mark holds for all later columns. A doubtful guess is left open, so that its warning stays.
  layout.chosen.decimal = isInDoubt ? "" : marks.substr(0, marks.find_last_not_of(marks.back()) + 2);
}

}  // namespace

CsvLayout detectLayout(std::string_view text, const TableLayout& stated) {
  const std::uint32_t from = topLineOf(stated);
  CsvLayout layout{.delimiter = stated.delimiter ? *stated.delimiter : detectDelimiter(text, from),
                   .chosen = stated};
  layout.chosen.delimiter = layout.delimiter;
  RowSample rows = sampleRows(text, layout.delimiter, from);
  findLines(rows, layout);
  if (rows.empty() || rows.back().line < layout.firstDataLine) {
    rows = sampleRows(text, layout.delimiter, layout.firstDataLine);
  }
  layout.usualCells = usualCellsIn(rows, layout.firstDataLine);
  findHeadings(text, rows, layout);
  findLists(rows, layout);

  CsvRows reader(text, layout.delimiter);
  reader.skipTo(layout.headerCells.empty() ? layout.firstDataLine : layout.chosen.headerLine.value_or(0));
  layout.preamble = text.substr(0, text.size() - reader.bytesLeft());
  reader = CsvRows(text, layout.delimiter);
  for (CsvRow row; reader.next(row) && row.line < layout.firstDataLine;) {
    layout.synthetic = layout.synthetic || (row.cells != layout.headerCells &&
                                            lowerCase(row.cells.front()).starts_with("synthetic"));
  }
  findDecimalMarks(text, layout);
  return layout;
}

}  // namespace twinbench

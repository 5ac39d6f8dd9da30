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

constexpr std::size_t sampledRows = 500;

/// A row near the top of the file, with what its cells look like.
struct Sampled : CsvRow {
  std::size_t filled = 0;
  std::size_t numbers = 0;

  [[nodiscard]] bool isData() const { return !isComment && numbers > 0; }
};

/// Whether the row starts with a clock time, which makes it a sample even if its values are missing.
bool startsWithClockTime(const CsvRow& row) {
  return row.cells.size() > 1 && !row.isComment && parseClockTime(row.cells.front());
}

std::vector<Sampled> sample(std::string_view text, char delimiter) {
  std::vector<Sampled> rows;
  CsvRows reader(text, delimiter);
  std::size_t cells = 0;
  for (CsvRow row; rows.size() < sampledRows && cells < 200'000 && reader.next(row);) {
    const auto count = [&](auto test) {
      return static_cast<std::size_t>(std::count_if(row.cells.begin(), row.cells.end(), test));
    };
    const std::size_t numbers = std::max<std::size_t>(count(isNumberCell), startsWithClockTime(row) ? 1 : 0);
    rows.push_back({row, count([](std::string_view cell) { return !cell.empty(); }), numbers});
    cells += row.cells.size();
  }
  return rows;
}

/// The comma comes late because it may be the decimal mark, and the space last because it may be padding.
char detectDelimiter(std::string_view text) {
  constexpr std::array candidates{'\t', ';', '|', ',', ' '};
  std::array<std::ptrdiff_t, candidates.size()> dataRows{};
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::vector<Sampled> rows = sample(text, candidates[i]);
    dataRows[i] = std::count_if(rows.begin(), rows.end(),
                                [](const Sampled& row) { return row.isData() && row.cells.size() > 1; });
  }
  const std::ptrdiff_t most = *std::max_element(dataRows.begin(), dataRows.end());
  const auto* const best =
      std::find_if(dataRows.begin(), dataRows.end(), [&](std::ptrdiff_t count) { return 2 * count > most; });
  return best == dataRows.end() ? ',' : candidates[best - dataRows.begin()];
}

bool isUnitsRow(const Sampled& row, const Sampled& above) {
  const auto units = std::count_if(row.cells.begin(), row.cells.end(), [](std::string_view cell) {
    return isUnit(bareUnit(cell)) || cell.starts_with('[') || cell == "-";
  });
  return above.numbers == 0 && above.filled >= row.filled &&
         2 * static_cast<std::size_t>(units) >= row.filled;
}

/// The numbers from row `next` on, in all and in the fullest row. There are none for a `candidate` header
/// that is only a title, or the first of some keys and values above the real one.
std::pair<std::size_t, std::size_t> countBelow(const std::vector<Sampled>& rows, std::size_t candidate,
                                               std::size_t next) {
  std::size_t numbers = 0;
  std::size_t widest = 0;
  bool keyed = true;  // Each row so far starts with a word.
  std::size_t beforeOtherWords = 0;
  for (std::size_t j = next; j < rows.size(); ++j) {
    if (rows[j].isData()) {
      numbers += rows[j].numbers;
      widest = std::max(widest, rows[j].numbers);
      keyed = keyed && !cellValue(rows[j].cells.front(), DecimalMark::Point) && !startsWithClockTime(rows[j]);
    } else if (!rows[j].isComment && rows[j].filled > 1 && numbers == 0) {
      break;
    } else if (!rows[j].isComment && rows[j].filled > 1 && keyed && rows[j].cells != rows[candidate].cells) {
      beforeOtherWords = numbers;
    }
  }
  return {beforeOtherWords > 0 && numbers > 2 * beforeOtherWords ? 0 : numbers, widest};
}

/// The header is the row of words that the most numbers follow. Titles above it may hold numbers too.
void findHeader(const std::vector<Sampled>& rows, CsvLayout& layout) {
  std::size_t maxNumbers = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].numbers > 0) {
      continue;
    }
    std::size_t next = i + 1;
    const bool hasUnits = next < rows.size() && rows[next].numbers == 0 && isUnitsRow(rows[next], rows[i]);
    next += hasUnits ? 1 : 0;
    const auto [numbers, widest] = countBelow(rows, i, next);
    const bool fits = rows[i].isComment ? rows[i].filled >= widest : 2 * rows[i].filled > widest;
    const bool replacesComment = numbers == maxNumbers && rows[i].filled > layout.headings.size();
    if (fits && numbers > 0 && (numbers > maxNumbers || replacesComment)) {
      maxNumbers = numbers;
      layout.headings = rows[i].cells;
      layout.units = hasUnits ? rows[i + 1].cells : std::vector<std::string_view>();
      layout.firstDataLine = rows[next].line;
    }
  }
}

void settleMarks(const std::vector<std::optional<DecimalMark>>& known, std::optional<DecimalMark> anywhere,
                 const std::vector<std::string>& doubts, CsvLayout& layout) {
  for (std::size_t i = 0; i < known.size(); ++i) {
    layout.marks[i] = known[i].value_or(anywhere.value_or(DecimalMark::Point));
    if (!anywhere && !doubts[i].empty()) {
      throw InputError(doubts[i] + "; save it with decimal points");
    }
    if (!known[i] && !doubts[i].empty() && anywhere == DecimalMark::Point) {
      layout.warnings.push_back(
          Finding::warning("uncertain-scale", "",
                           doubts[i] + ". It is read as thousands, since another column has decimal points"));
    }
  }
}

/// A column's own cells decide its mark; where they cannot, another column's do.
void findDecimalMarks(std::string_view text, CsvLayout& layout) {
  layout.marks.assign(layout.columns, DecimalMark::Point);
  if (text.find(layout.delimiter == ',' ? '"' : ',') == std::string_view::npos) {
    return;  // No cell holds a comma.
  }
  std::vector<std::optional<DecimalMark>> known(layout.columns);
  std::optional<DecimalMark> anywhere;
  std::vector<std::string> doubts(layout.columns);
  CsvRows reader(text, layout.delimiter);
  for (CsvRow row; std::count(known.begin(), known.end(), std::nullopt) > 0 && reader.next(row);) {
    const bool isData = row.line >= layout.firstDataLine && !row.isComment;
    for (std::size_t i = 0; isData && i < std::min(row.cells.size(), known.size()); ++i) {
      known[i] = known[i] ? known[i] : decimalMarkOf(row.cells[i]);
      anywhere = anywhere ? anywhere : known[i];
      if (!known[i] && doubts[i].empty() && row.cells[i].find(',') != std::string_view::npos &&
          isNumberCell(row.cells[i])) {
        doubts[i] = fmt::format("line {}: {} may have a decimal comma or a thousands separator", row.line,
                                inQuotes(row.cells[i]));
      }
    }
  }
  settleMarks(known, anywhere, doubts, layout);
}

}  // namespace

CsvLayout detectLayout(std::string_view text) {
  CsvLayout layout{.delimiter = detectDelimiter(text)};
  const std::vector<Sampled> rows = sample(text, layout.delimiter);
  const auto firstData =
      std::find_if(rows.begin(), rows.end(), [](const Sampled& row) { return row.isData(); });
  if (firstData == rows.end()) {
    throw InputError("has no rows of numbers; a recording is a CSV file with one column for each channel");
  }
  layout.firstDataLine = firstData->line;
  findHeader(rows, layout);
  layout.columns = layout.headings.empty() ? firstData->cells.size() : layout.headings.size();
  checkSize(layout.columns, 0);
  layout.synthetic = std::any_of(rows.begin(), rows.end(), [&](const Sampled& row) {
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

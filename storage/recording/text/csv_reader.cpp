#include "storage/recording/text/csv_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/tally.h"
#include "storage/recording/text/csv_layout.h"
#include "storage/recording/text/csv_rows.h"
#include "storage/recording/text/logger_habits.h"

namespace twinbench {
namespace {

/// An upper bound, to reserve. Growing by doubling would need the memory of a column twice.
std::size_t maxRowsIn(std::string_view text, std::size_t columns) {
  std::size_t lines = 1;
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    ++lines;
  }
  return std::min(lines, text.size() / columns + 1);
}

std::vector<ChannelBuilder> columnsOf(const CsvLayout& layout, std::size_t rows) {
  std::vector<ChannelBuilder> columns;
  for (std::size_t i = 0; i < layout.columns; ++i) {
    std::string cell(i < layout.headings.size() ? layout.headings[i] : "");
    std::erase(cell, '\r');
    const Heading heading = parseHeading(cell);
    const std::string_view unit = i < layout.units.size() ? bareUnit(layout.units[i]) : "";
    columns
        .emplace_back(
            RecordedChannel{.name = heading.name.empty() ? fmt::format("column {}", i + 1) : heading.name,
                            .heading = cell,
                            .unit = unit.empty() ? heading.unit : std::string(unit)},
            layout.marks[i])
        .reserve(rows);
  }
  return columns;
}

void appendRow(const CsvRow& row, const CsvLayout& layout, std::vector<ChannelBuilder>& columns,
               Recording& recording) {
  for (std::size_t i = layout.columns; i < row.cells.size(); ++i) {
    if (!row.cells[i].empty()) {
      throw InputError(
          fmt::format("line {} has {} cells, but there are {} columns; a decimal comma needs another "
                      "delimiter, or quotes",
                      row.line, row.cells.size(), layout.columns));
    }
  }
  checkSize(layout.columns, recording.rows());
  recording.lines.push_back(row.line);
  for (std::size_t i = 0; i < layout.columns; ++i) {
    columns[i].add(i < row.cells.size() ? row.cells[i] : "", row.line);
  }
}

/// Whether the row is a note or a total, and not a sample: it starts with words where samples have a number.
bool isRemark(const CsvRow& row, const RecordedChannel& firstColumn) {
  if (cellValue(row.cells.front(), DecimalMark::Point) || parseClockTime(row.cells.front())) {
    return false;
  }
  return (!firstColumn.values.empty() && !std::isnan(firstColumn.values.front())) ||
         firstColumn.clockForm != ClockForm::None ||
         std::none_of(row.cells.begin(), row.cells.end(), isNumberCell);
}

/// Whether the row is a header that has one of the first header's names, but is not the same.
bool startsAnotherTable(const CsvRow& row, const CsvLayout& layout) {
  bool sharesHeading = false;
  bool differs = false;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string_view cell = row.cells[i];
    sharesHeading =
        sharesHeading || (!cell.empty() && std::find(layout.headings.begin(), layout.headings.end(), cell) !=
                                               layout.headings.end());
    differs = differs || (!cell.empty() &&
                          (i >= layout.headings.size() || lowerCase(cell) != lowerCase(layout.headings[i])));
  }
  return sharesHeading && differs && std::none_of(row.cells.begin(), row.cells.end(), isNumberCell);
}

/// Reports progress through the text, and passes what has been read to `finished`, in large pieces.
class ReadPosition {
 public:
  ReadPosition(std::string_view text, const ReadProgress& progress, void (*finished)(std::string_view))
      : text_(text), meter_(progress, text.size()), finished_(finished) {}

  /// To be called only below the header, to which the layout points.
  void reach(const CsvRows& reader) {
    constexpr std::size_t minReleasedBytes = 1 << 22;
    const std::size_t done = text_.size() - reader.bytesLeft();
    meter_.reach(done);
    released_ = std::min(released_, done);
    if (finished_ != nullptr && done - released_ >= minReleasedBytes) {
      finished_(text_.substr(released_, done - released_));
      released_ = done;
    }
  }

 private:
  std::string_view text_;
  ProgressMeter meter_;
  void (*finished_)(std::string_view);
  std::size_t released_ = std::string_view::npos;
};

/// The fast path: appends rows for as long as they hold only plain numbers, as nearly all do.
void appendPlainRows(CsvRows& reader, CsvRow& row, const CsvLayout& layout,
                     std::vector<ChannelBuilder>& columns, Recording& recording, ReadPosition& position) {
  std::vector<double> values;
  for (position.reach(reader); reader.nextPlain(row, layout.marks, values); position.reach(reader)) {
    checkSize(layout.columns, recording.rows());
    recording.lines.push_back(row.line);
    for (std::size_t i = 0; i < values.size(); ++i) {
      columns[i].addPlain(row.cells[i], values[i], row.line);
    }
  }
}

void readRows(std::string_view text, const CsvLayout& layout, ReadPosition position, Recording& recording) {
  const std::size_t maxRows = maxRowsIn(text, layout.columns);
  std::vector<ChannelBuilder> columns = columnsOf(layout, maxRows);
  recording.lines.reserve(maxRows);
  const auto named = std::find_if(layout.headings.rbegin(), layout.headings.rend(),
                                  [](std::string_view heading) { return !heading.empty(); });
  const auto fullWidth = static_cast<std::size_t>(layout.headings.rend() - named);

  Tally remarks;
  Tally shortRows;
  CsvRows reader(text, layout.delimiter);
  for (CsvRow row; reader.next(row);) {
    if (row.line < layout.firstDataLine || row.isComment || row.cells == layout.headings) {
      continue;
    }
    const bool remark = isRemark(row, columns.front().channel());
    if (remark && recording.rows() > 0 && startsAnotherTable(row, layout)) {
      recording.warnings.push_back(Finding::warning(
          "partly-read", "",
          fmt::format("line {}: another table starts here, with other columns, so the rest is left out",
                      row.line)));
      break;
    }
    if (remark) {
      remarks.add(row.line);
    } else if (row.cells.size() < fullWidth && !row.isTerminated) {
      recording.warnings.push_back(
          Finding::note("faulty-rows", "",
                        fmt::format("line {}: the file ends in mid-row, so that row is left out", row.line)));
    } else {
      if (row.cells.size() < fullWidth) {
        shortRows.add(row.line);
      }
      appendRow(row, layout, columns, recording);
    }
    appendPlainRows(reader, row, layout, columns, recording, position);
  }
  for (ChannelBuilder& column : columns) {
    recording.channels.push_back(column.finish());
  }
  remarks.report("not a row of samples, so it is left out", recording.warnings);
  shortRows.report("the row is short, so its last channels count as missing", recording.warnings);
}

}  // namespace

Recording readCsv(std::string_view bytes) {
  return readDecodedCsv(decodeText(bytes));
}

Recording readDecodedCsv(std::string_view text, const ReadProgress& progress,
                         void (*finished)(std::string_view)) {
  if (trim(text).empty()) {
    throw InputError("is empty");
  }
  const CsvLayout layout = detectLayout(text);
  Recording recording{.synthetic = layout.synthetic, .warnings = layout.warnings};
  readRows(text, layout, ReadPosition(text, progress, finished), recording);

  // A delimiter at the end of each line makes a column that is not one.
  std::erase_if(recording.channels, [](const RecordedChannel& channel) {
    return channel.heading.empty() && std::all_of(channel.values.begin(), channel.values.end(),
                                                  [](double value) { return std::isnan(value); });
  });
  if (recording.rows() == 0 || recording.channels.empty()) {
    throw InputError("has no whole row of numbers");
  }
  noteLoggerHabits(recording, layout.preamble);
  return recording;
}

}  // namespace twinbench

#include "storage/recording/csv_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/csv_layout.h"
#include "storage/recording/csv_rows.h"
#include "storage/recording/tally.h"

namespace twinbench {
namespace {

std::vector<ChannelBuilder> columnsOf(const CsvLayout& layout) {
  std::vector<ChannelBuilder> columns;
  for (std::size_t i = 0; i < layout.columns; ++i) {
    const std::string_view cell = i < layout.headings.size() ? layout.headings[i] : "";
    const Heading heading = parseHeading(cell);
    const std::string_view unit = i < layout.units.size() ? bareUnit(layout.units[i]) : "";
    columns.emplace_back(
        RecordedChannel{.name = heading.name.empty() ? fmt::format("column {}", i + 1) : heading.name,
                        .heading = std::string(cell),
                        .unit = unit.empty() ? heading.unit : std::string(unit)},
        layout.marks[i]);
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

}  // namespace

Recording readCsv(std::string_view bytes) {
  return readDecodedCsv(decodeText(bytes));
}

Recording readDecodedCsv(std::string_view text) {
  if (trim(text).empty()) {
    throw InputError("is empty");
  }
  const CsvLayout layout = detectLayout(text);
  Recording recording{.synthetic = layout.synthetic};
  std::vector<ChannelBuilder> columns = columnsOf(layout);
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
    if (isRemark(row, columns.front().channel())) {
      remarks.add(row.line);
    } else if (row.cells.size() < fullWidth && !row.isTerminated) {
      recording.warnings.push_back(
          fmt::format("line {}: the file ends in mid-row, so that row is left out", row.line));
    } else {
      if (row.cells.size() < fullWidth) {
        shortRows.add(row.line);
      }
      appendRow(row, layout, columns, recording);
    }
  }
  for (ChannelBuilder& column : columns) {
    recording.channels.push_back(column.finish());
  }
  remarks.report("not a row of samples, so it is left out", recording.warnings);
  shortRows.report("the row is short, so its last channels count as missing", recording.warnings);

  // A delimiter at the end of each line makes a column that is not one.
  std::erase_if(recording.channels, [](const RecordedChannel& channel) {
    return channel.heading.empty() && std::all_of(channel.values.begin(), channel.values.end(),
                                                  [](double value) { return std::isnan(value); });
  });
  if (recording.rows() == 0 || recording.channels.empty()) {
    throw InputError("has no whole row of numbers");
  }
  return recording;
}

}  // namespace twinbench

#include "storage/recording/csv_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/text.h"
#include "storage/file/text_encoding.h"
#include "storage/recording/csv_layout.h"
#include "storage/recording/csv_rows.h"

namespace twinbench {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t mostCells = 400'000'000;

/// Counts one kind of faulty row, so that a thousand of them make one warning.
struct Tally {
  std::size_t count = 0;
  std::uint32_t firstLine = 0;

  void add(std::uint32_t line) { firstLine = count++ == 0 ? line : firstLine; }

  void report(std::string_view fault, Warnings& warnings) const {
    if (count > 0) {
      warnings.push_back(fmt::format("line {}{}: {}", firstLine,
                                     count > 1 ? fmt::format(" and {} more", count - 1) : "", fault));
    }
  }
};

std::vector<RecordedChannel> channelsOf(const CsvLayout& layout) {
  std::vector<RecordedChannel> channels(layout.columns);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const std::string_view cell = i < layout.headings.size() ? layout.headings[i] : "";
    const Heading heading = parseHeading(cell);
    const std::string_view unit = i < layout.units.size() ? bareUnit(layout.units[i]) : "";
    channels[i].name = heading.name.empty() ? fmt::format("column {}", i + 1) : heading.name;
    channels[i].heading = cell;
    channels[i].unit = unit.empty() ? heading.unit : unit;
  }
  return channels;
}

void appendRow(const CsvRow& row, const CsvLayout& layout, Recording& recording) {
  for (std::size_t i = layout.columns; i < row.cells.size(); ++i) {
    if (!row.cells[i].empty()) {
      throw InputError(
          fmt::format("line {} has {} cells, but there are {} columns; a decimal comma needs another "
                      "delimiter, or quotes",
                      row.line, row.cells.size(), layout.columns));
    }
  }
  if (recording.rows() * layout.columns > mostCells) {
    throw InputError(fmt::format("has more than {} million cells, which is the most", mostCells / 1'000'000));
  }
  recording.lines.push_back(row.line);
  for (std::size_t i = 0; i < layout.columns; ++i) {
    RecordedChannel& channel = recording.channels[i];
    const std::optional<double> value =
        i < row.cells.size() ? cellValue(row.cells[i], layout.marks[i]) : missing;
    channel.values.push_back(value.value_or(missing));
    if (!value && channel.unreadable++ == 0) {
      channel.firstUnreadableLine = row.line;
      channel.firstUnreadableText = inQuotes(row.cells[i]);
    }
  }
}

/// Whether the row is a note or a total, and not a sample: it starts with words where samples have a number.
bool isRemark(const CsvRow& row, const Recording& recording) {
  if (cellValue(row.cells.front(), DecimalMark::Point)) {
    return false;
  }
  const std::vector<double>& firstColumn = recording.channels.front().values;
  return (!firstColumn.empty() && !std::isnan(firstColumn.front())) ||
         std::none_of(row.cells.begin(), row.cells.end(), isNumberCell);
}

}  // namespace

Recording readCsv(std::string_view bytes) {
  const std::string text = decodeText(bytes);
  if (trim(text).empty()) {
    throw InputError("is empty");
  }
  const CsvLayout layout = detectLayout(text);
  Recording recording{.channels = channelsOf(layout), .synthetic = layout.synthetic};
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
    if (isRemark(row, recording)) {
      remarks.add(row.line);
    } else if (row.cells.size() < fullWidth && !row.isTerminated) {
      recording.warnings.push_back(
          fmt::format("line {}: the file ends in mid-row, so that row is left out", row.line));
    } else {
      if (row.cells.size() < fullWidth) {
        shortRows.add(row.line);
      }
      appendRow(row, layout, recording);
    }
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

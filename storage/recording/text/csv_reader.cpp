#include "storage/recording/text/csv_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/headings.h"
#include "storage/recording/settings.h"
#include "storage/recording/tally.h"
#include "storage/recording/text/csv_layout.h"
#include "storage/recording/text/csv_sample.h"
#include "storage/recording/text/logger_habits.h"
#include "storage/recording/text/text_settings.h"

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

RecordedChannel channelOfColumn(const CsvLayout& layout, std::size_t column) {
  std::string heading(column < layout.headings.size() ? layout.headings[column] : "");
  std::erase(heading, '\r');
  RecordedChannel channel = channelHeaded(heading);
  (channel.name.empty() ? channel.name : channel.aliases.emplace_back()) =
      fmt::format("column {}", column + 1);
  if (const std::span cells = layout.headerCells;
      column < cells.size() && heading.ends_with('/' + std::string(cells[column]))) {
    // Under a group, it is still found by its own heading.
    const std::string own = parseHeading(cells[column]).name;
    channel.aliases.push_back(own);
    channel.aliases.push_back(
        fmt::format("{} ({})", own, std::ranges::count(cells.first(column + 1), cells[column])));
  }
  if (const std::string_view unit = column < layout.units.size() ? bareUnit(layout.units[column]) : "";
      !unit.empty()) {
    channel.unit = unit;
    channel.isUnitImplied = false;
  }
  return channel;
}

/// A column whose cells are lists. It has a channel for each place in them.
struct ListColumn {
  RecordedChannel whole;
  std::vector<ChannelBuilder> elements;
};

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

class RowReader {
 public:
  RowReader(std::string_view text, const CsvLayout& layout, Recording& recording)
      : layout_(layout),
        recording_(recording),
        reader_(text, layout.delimiter),
        lists_(layout.columns),
        hasLists_(std::ranges::count(layout.holdsLists, true) > 0),
        width_(layout.columns) {
    const std::size_t maxRows = maxRowsIn(text, layout.columns);
    for (std::size_t i = 0; i < layout.columns; ++i) {
      lists_[i].whole = channelOfColumn(layout, i);
      columns_.emplace_back(lists_[i].whole, layout.marks[i]).reserve(layout.holdsLists[i] ? 0 : maxRows);
      // A heading with a number under it, in the row of units, is an oscilloscope's setting.
      if (!lists_[i].whole.heading.empty() &&
          (i < layout.usualCells || !isNumberCell(lists_[i].whole.unit))) {
        namedWidth_ = i + 1;
      }
    }
    recording.lines.reserve(maxRows);
  }

  void read(ReadPosition position) {
    reader_.skipTo(layout_.firstDataLine);
    for (CsvRow row; reader_.next(row) && take(row);) {
      position.reach(reader_);
      if (!hasLists_) {
        appendPlainRows(row, position);
      }
    }
    // Heuristic. So many long rows are no damage, but another layout.
    constexpr std::size_t maxLongRowDivisor = 4;
    if (longRows_.count > 1 && longRows_.count > (recording_.rows() + longRows_.count) / maxLongRowDivisor) {
      throw InputError(fmt::format(
          "line {} and {} more have more cells than the {} columns; a decimal comma needs another delimiter, "
          "or quotes. Or else give the `columns`",
          longRows_.firstLine, longRows_.count - 1, layout_.columns));
    }
    finishChannels();
    remarks_.report("not a row of samples, so it is left out", recording_.warnings);
    longRows_.report("the row has more cells than there are columns, so it is left out", recording_.warnings);
    hugeRows_.report("the row is longer than 1 MB, so it is left out", recording_.warnings);
    gappedRows_.report("the row lacks a cell, and spaces do not show which, so it is left out",
                       recording_.warnings);
    shortRows_.report("the row is short, so its last channels count as missing", recording_.warnings);
  }

 private:
  /// Returns whether the table goes on.
  bool take(const CsvRow& row) {
    const auto filled = [](std::string_view cell) { return !cell.empty(); };
    const auto width = static_cast<std::size_t>(row.cells.rend() -
                                                std::find_if(row.cells.rbegin(), row.cells.rend(), filled));
    if (row.isTooLong) {
      hugeRows_.add(row.line);
    } else if (row.isComment || row.cells == layout_.headerCells) {
      return true;
    } else if (isRemark(row)) {
      if (recording_.rows() > 0 && startsAnotherTable(row)) {
        recording_.warnings.push_back(Finding::warning(
            "partly-read", "",
            fmt::format("line {}: another table starts here, with other columns, so the rest is left out",
                        row.line)));
        return false;
      }
      remarks_.add(row.line);
    } else if (width > layout_.columns) {
      longRows_.add(row.line);
    } else if (row.cells.size() < namedWidth_ && !row.isTerminated) {
      recording_.warnings.push_back(
          Finding::note("faulty-rows", "",
                        fmt::format("line {}: the file ends in mid-row, so that row is left out", row.line)));
    } else if (layout_.delimiter == ' ' && width < std::min(namedWidth_, layout_.usualCells)) {
      gappedRows_.add(row.line);
    } else {
      if (row.cells.size() < namedWidth_) {
        shortRows_.add(row.line);
      }
      append(row);
    }
    return true;
  }

  /// Whether the row is a note or a total, and not a sample: it starts with words where samples have a
  /// number.
  [[nodiscard]] bool isRemark(const CsvRow& row) const {
    const RecordedChannel& first = columns_.front().channel();
    const std::string_view cell = row.cells.front();
    const bool isUsualWord = std::ranges::find(first.labels, cell) != first.labels.end();
    if (!isUsualWord && (cellValue(cell, DecimalMark::Point) || holdsValue(cell) ||
                         (!first.unit.empty() && quantityIn(cell, DecimalMark::Point)))) {
      return false;
    }
    return (!first.values.empty() && !std::isnan(first.values.front())) ||
           first.clockForm != ClockForm::None ||
           (!isUsualWord && recording_.rows() > 0 && isSummaryLabel(cell)) ||
           std::ranges::none_of(row.cells, [&](std::string_view each) {
             return (each.data() != cell.data() && isNumberCell(each)) ||
                    (each.ends_with(']') && holdsValue(each));
           });
  }

  /// Whether the row is a header that has one of the first header's names, but is not the same.
  [[nodiscard]] bool startsAnotherTable(const CsvRow& row) const {
    const std::vector<std::string_view>& header = layout_.headerCells;
    bool sharesHeading = false;
    bool differs = false;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const std::string_view cell = row.cells[i];
      sharesHeading = sharesHeading || (!cell.empty() && std::ranges::find(header, cell) != header.end());
      differs = differs || (!cell.empty() && (i >= header.size() || lowerCase(cell) != lowerCase(header[i])));
    }
    return sharesHeading && differs && std::ranges::none_of(row.cells, isNumberCell);
  }

  void append(const CsvRow& row) {
    checkSize(width_, recording_.rows());
    for (std::size_t i = 0; i < layout_.columns; ++i) {
      const std::string_view cell = i < row.cells.size() ? row.cells[i] : "";
      if (layout_.holdsLists[i]) {
        appendList(cell, row.line, lists_[i]);
      } else {
        columns_[i].add(cell, row.line);
      }
    }
    recording_.lines.push_back(row.line);
  }

  void appendList(std::string_view cell, std::uint32_t line, ListColumn& list) {
    if (!splitList(cell, elements_) && !cellValue(cell, DecimalMark::Point)) {
      elements_.push_back(cell);  // So that it counts as unreadable.
    }
    for (std::size_t i = 0; i < elements_.size(); ++i) {
      if (i == list.elements.size()) {
        checkSize(++width_, recording_.rows());
        const std::string name = fmt::format("{}[{}]", list.whole.name, i);
        list.elements.emplace_back(RecordedChannel{.name = name,
                                                   .heading = name,
                                                   .unit = list.whole.unit,
                                                   .isUnitImplied = list.whole.isUnitImplied});
      }
      list.elements[i].padTo(recording_.rows());
      list.elements[i].add(elements_[i], line);
    }
  }

  /// The fast path: appends rows for as long as they hold only plain numbers, as nearly all do.
  void appendPlainRows(CsvRow& row, ReadPosition& position) {
    for (; reader_.nextPlain(row, layout_.marks, values_); position.reach(reader_)) {
      if (layout_.delimiter == ' ' && row.cells.back().empty()) {
        take(row);
        continue;
      }
      checkSize(layout_.columns, recording_.rows());
      recording_.lines.push_back(row.line);
      for (std::size_t i = 0; i < values_.size(); ++i) {
        columns_[i].addPlain(row.cells[i], values_[i], row.line);
      }
    }
  }

  void finishChannels() {
    for (std::size_t i = 0; i < layout_.columns; ++i) {
      if (!layout_.holdsLists[i]) {
        recording_.channels.push_back(columns_[i].finish());
      }
      for (ChannelBuilder& element : lists_[i].elements) {
        element.padTo(recording_.rows());
        recording_.channels.push_back(element.finish());
      }
    }
  }

  const CsvLayout& layout_;
  Recording& recording_;
  CsvRows reader_;
  std::vector<ChannelBuilder> columns_;
  std::vector<ListColumn> lists_;  ///< For each column; with no elements unless it holds lists.
  bool hasLists_;
  std::size_t width_;           ///< The columns, and the elements of their lists.
  std::size_t namedWidth_ = 0;  ///< Up to the last column that has a heading.
  std::vector<std::string_view> elements_;
  std::vector<double> values_;
  Tally remarks_;
  Tally longRows_;
  Tally hugeRows_;
  Tally gappedRows_;
  Tally shortRows_;
};

}  // namespace

Recording readCsv(std::string_view text, const TableLayout& stated, const ReadProgress& progress,
                  void (*finished)(std::string_view)) {
  if (trim(text).empty()) {
    throw InputError("is empty");
  }
  const CsvLayout layout = detectLayout(text, stated);
  Recording recording{.synthetic = layout.synthetic,
                      .warnings = layout.warnings,
                      .settings = settingsIn(layout.preamble, layout.delimiter),
                      .layouts = {{"", layout.chosen}}};
  RowReader(text, layout, recording).read(ReadPosition(text, progress, finished));
  takeSettingsBeside(recording);
  // A delimiter at the end of each line makes a column that is not one, and so does a setting beside the
  // units.
  std::erase_if(recording.channels, [&](const RecordedChannel& channel) {
    const bool isSetting = isNumberCell(channel.unit);
    if ((!isSetting && !channel.heading.empty()) ||
        !std::ranges::all_of(channel.values, [](double value) { return std::isnan(value); })) {
      return false;
    }
    if (isSetting) {
      addSetting(recording.settings, channel.heading, channel.unit);
    }
    return true;
  });
  if (recording.rows() == 0 || recording.channels.empty()) {
    throw InputError("has no whole row of numbers");
  }
  noteLoggerHabits(recording, layout.preamble);
  return recording;
}

}  // namespace twinbench

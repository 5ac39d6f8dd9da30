#include "storage/recording/excel/merged_header.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/base/units.h"
#include "storage/file/unpacking.h"
#include "storage/recording/excel/header_grid.h"
#include "storage/recording/signals/timeline.h"
#include "storage/recording/text/csv_reader.h"

namespace twinbench::excel {
namespace {

constexpr std::size_t maxHeaderRows = 8;

using Columns = std::vector<HeaderColumn>;

/// A sheet's text with each merged header as one row, since a header may be repeated on every page.
class FlatSheet {
 public:
  explicit FlatSheet(const SheetText& sheet) : merges_(sheet.merges), uncopied_(sheet.text) {
    const std::size_t lastMerge = merges_.empty() ? 0 : merges_.back().top;
    std::string_view rest = sheet.text;
    for (std::size_t number = 1; !rest.empty() && (number <= lastMerge || !textLines_.empty()); ++number) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (!line.empty()) {
        take({number, line});
      }
    }
    if (!headers_.empty()) {
      text_ += uncopied_;
    }
  }

  [[nodiscard]] std::string_view text() const { return headers_.empty() ? uncopied_ : text_; }
  [[nodiscard]] const std::vector<Columns>& headers() const { return headers_; }

 private:
  void take(Line line) {
    if (line.isBlank()) {
      return;
    }
    if (!line.hasValue() || (!textLines_.empty() && headerContinues(textLines_, line, merges_))) {
      if (textLines_.size() == maxHeaderRows) {
        textLines_.erase(textLines_.begin());
      }
      textLines_.push_back(std::move(line));
      return;
    }
    if (auto header = textLines_.empty() ? std::nullopt : flattenHeader(textLines_, line, merges_)) {
      replaceTextLines(std::move(*header));
    }
    textLines_.clear();
  }

  void replaceTextLines(FlatHeader header) {
    // A wide cell's text is copied for each of its columns, which the file's size does not show.
    for (const HeaderColumn& column : header.columns) {
      unpacked_ += sizeof(HeaderColumn) + column.heading.size() + column.unit.size();
      for (const std::string& group : column.groups) {
        unpacked_ += sizeof(std::string) + group.size();
      }
    }
    checkUnpackedSize(unpacked_, maxUnpackedAtOnce);
    text_.append(uncopied_.begin(), textLines_.front().text.begin()).append(header.text);
    uncopied_ = {textLines_.back().text.end(), uncopied_.end()};
    if (headers_.empty() || headers_.back() != header.columns) {
      headers_.push_back(std::move(header.columns));
    }
  }

  const std::vector<CellRange>& merges_;
  std::string_view uncopied_;
  std::string text_;
  std::vector<Line> textLines_;  ///< The lines since the last that has values.
  std::vector<Columns> headers_;
  std::size_t unpacked_ = 0;  ///< Bytes.
};

/// A column's own unit counts first, and then that of the nearest group. The time takes none of another kind.
void assignUnits(const Columns& columns, const std::vector<RecordedChannel*>& channels,
                 const Recording& recording) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].unit.empty() && channels[i]->clockForm == ClockForm::None) {
      channels[i]->unit = columns[i].unit;
      channels[i]->isUnitImplied = false;
    }
  }
  const RecordedChannel* time = detectTimeChannel(recording);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    RecordedChannel& channel = *channels[i];
    for (auto group = columns[i].groups.rbegin(); group != columns[i].groups.rend() && channel.unit.empty();
         ++group) {
      const std::string unit = parseGroup(*group).unit;
      const bool isTime = &channel == time && channel.name != "T";  // "T" may be a torque.
      channel.unit = !isTime || isUnitOfKind(unit, "s") ? unit : "";
    }
  }
}

/// A name that several columns have becomes "Group/name".
/// Any other name stays, with "Group/name" as an alias.
void assignNames(const Columns& columns, const std::vector<RecordedChannel*>& channels) {
  std::map<std::string, int> uses;
  for (const RecordedChannel* channel : channels) {
    ++uses[channel->name];
  }
  std::map<std::string, int> seen;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    RecordedChannel& channel = *channels[i];
    const int number = ++seen[channel.name];
    std::string path;
    for (const std::string& group : columns[i].groups) {
      path.append(parseGroup(group).name).push_back('/');
    }
    if (uses[channel.name] > 1) {
      channel.aliases = {channel.heading, fmt::format("{} ({})", channel.name, number)};
      channel.name.insert(0, path);
      channel.heading.insert(0, path);
    } else if (!path.empty()) {
      channel.aliases.push_back(path + channel.name);
    }
  }
}

}  // namespace

Recording readSheet(const SheetText& sheet, const TableLayout& stated) {
  const FlatSheet flat(sheet);
  Recording recording = readCsv(flat.text(), stated);
  std::vector<RecordedChannel*> named;
  for (RecordedChannel& channel : recording.channels) {
    if (!channel.heading.empty()) {
      named.push_back(&channel);
    }
  }
  // Merged cells may also be part of a form above the table, or of another table below it.
  const auto header = std::find_if(flat.headers().begin(), flat.headers().end(), [&](const Columns& columns) {
    return std::equal(columns.begin(), columns.end(), named.begin(), named.end(),
                      [](const HeaderColumn& column, const RecordedChannel* channel) {
                        return column.heading.ends_with(channel->heading);  // The reader drops a leading "#".
                      });
  });
  if (header != flat.headers().end()) {
    assignUnits(*header, named, recording);
    assignNames(*header, named);
  }
  return recording;
}

}  // namespace twinbench::excel

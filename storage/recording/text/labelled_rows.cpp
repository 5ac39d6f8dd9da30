#include "storage/recording/text/labelled_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.h"
#include "storage/recording/settings.h"
#include "storage/recording/tally.h"
#include "storage/recording/text/csv_sample.h"
#include "storage/recording/text/keyed_table.h"

namespace twinbench {
namespace {

constexpr std::size_t maxLabelledLineBytes = 100'000;

std::string_view stripped(std::string_view text) {
  constexpr std::string_view marks = " \t\r,;|\"'{}>#";
  text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

bool startsWithLetter(std::string_view text) {
  return !text.empty() && (std::isalpha(static_cast<unsigned char>(text.front())) != 0 ||
                           text.front() == '_' || static_cast<unsigned char>(text.front()) >= 0x80);
}

/// Where the label at the end of `text` starts, after the value of the one before: past the last delimiter,
/// or else the last space.
std::size_t startOfLabel(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  const std::size_t delimiter = text.find_last_of(",;|\t");
  if (delimiter != std::string_view::npos && startsWithLetter(stripped(text.substr(delimiter)))) {
    return delimiter;
  }
  const std::size_t bracket =
      text.ends_with(')') || text.ends_with(']') ? text.find_last_of("([") : text.size();
  return text.substr(0, bracket == 0 ? 0 : bracket - 1).rfind(' ');
}

bool hasNumber(const std::vector<LabelledValue>& pairs) {
  return std::ranges::any_of(pairs, [](const LabelledValue& pair) {
    return holdsValue(pair.value) || parseNumber(pair.value.substr(pair.value.find(':') + 1));
  });
}

void appendCells(const std::vector<LabelledValue>& pairs, bool isTeleplot, KeyedTable::Cells& cells) {
  std::vector<std::string_view> elements;
  for (const auto& [label, value] : pairs) {
    // Teleplot's ">q:1000:0.5" has its time, in ms, before the value.
    if (const std::size_t colon = value.find(':');
        isTeleplot && colon != std::string_view::npos && parseNumber(value.substr(colon + 1))) {
      cells.emplace_back("time_ms", value.substr(0, colon));
      cells.emplace_back(label, value.substr(colon + 1));
      continue;
    }
    if (!splitList(value, elements)) {
      cells.emplace_back(label, value);
    }
    for (std::size_t i = 0; i < elements.size(); ++i) {
      cells.emplace_back(fmt::format("{}[{}]", label, i), elements[i]);
    }
  }
}

/// Labels that come only once, before or with the first sample, are settings.
Recording recordingOf(KeyedTable table) {
  constexpr std::size_t minRows = 3;
  Recording recording{.lines = table.lines};
  for (ChannelBuilder& column : table.columns) {
    const bool isSetting = column.channel().values.size() == 1 && table.lines.size() >= minRows;
    column.padTo(table.lines.size());
    RecordedChannel channel = column.finish();
    if (isSetting) {
      const bool isText = std::isnan(channel.values.front());
      addSetting(recording.settings,
                 {channel.name, isText ? std::nullopt : std::optional(channel.values.front()), channel.unit,
                  std::string(channel.labelAt(0))});
    } else {
      recording.channels.push_back(std::move(channel));
    }
  }
  return recording;
}

}  // namespace

void splitPairs(std::string_view line, std::vector<LabelledValue>& pairs) {
  pairs.clear();
  std::size_t valueStart = 0;
  const auto endValue = [&](std::size_t end) {
    if (!pairs.empty()) {
      pairs.back().value = stripped(line.substr(valueStart, end - valueStart));
    }
  };
  for (auto at = std::min(line.find(':'), line.find('='));
       at != std::string_view::npos && line.size() <= maxLabelledLineBytes;
       at = line.find_first_of(":=", at + 1)) {
    const std::string_view before = line.substr(valueStart, at - valueStart);
    const std::size_t start = pairs.empty() ? 0 : startOfLabel(before);
    const std::string_view label = start == std::string_view::npos ? "" : stripped(before.substr(start));
    if (pairs.empty() &&
        (!startsWithLetter(label) || label.find_first_of(",;|\t") != std::string_view::npos)) {
      return;  // The mark lies in a cell of a table.
    }
    if (startsWithLetter(label)) {
      endValue(valueStart + start);
      pairs.push_back({label});
      valueStart = at + 1;
    }
  }
  // A remark may end the line.
  const std::size_t last = line.find_last_of(",;|\t");
  const bool hasRemark = last != std::string_view::npos && last > valueStart && !line.ends_with(']') &&
                         startsWithLetter(stripped(line.substr(last)));
  endValue(hasRemark ? last : line.size());
}

bool looksLabelled(std::string_view text) {
  constexpr int maxLines = 500;
  int withDigits = 0;
  int repeating = 0;
  std::set<std::string_view> labels;
  std::vector<LabelledValue> pairs;
  for (int line = 0; line < maxLines && !text.empty(); ++line) {
    const std::string_view row = takeLine(text);
    splitPairs(row, pairs);
    if (!hasNumber(pairs)) {
      withDigits += row.find_first_of("0123456789") != std::string_view::npos && pairs.empty() ? 1 : 0;
    } else if (!labels.insert(pairs.front().label).second) {
      ++repeating;
    }
  }
  return repeating > 0 && repeating >= withDigits;
}

Recording readLabelledRows(std::string_view text, const ReadProgress& progress) {
  KeyedTable table{.isHeaded = true};
  Tally remarks;
  Tally glued;
  KeyedTable::Cells cells;
  std::uint32_t firstLine = 0;
  std::vector<LabelledValue> pairs;
  const std::size_t size = text.size();
  ProgressMeter meter(progress, size);
  for (std::uint32_t line = 1; !text.empty(); ++line) {
    meter.reach(size - text.size());
    const std::string_view row = takeLine(text);
    splitPairs(row, pairs);
    KeyedTable::Cells own;
    appendCells(pairs, row.starts_with('>') && pairs.size() == 1, own);
    checkSize(own.size(), 0);
    std::set<std::string_view> labels;
    if (!hasNumber(pairs)) {
      if (!trim(row).empty()) {
        remarks.add(line);
      }
    } else if (!std::ranges::all_of(own,
                                    [&](const auto& cell) { return labels.insert(cell.first).second; })) {
      glued.add(line);
    } else {
      if (std::ranges::any_of(cells, [&](const auto& cell) { return labels.contains(cell.first); })) {
        table.addRow(cells, firstLine);
      }
      firstLine = cells.empty() ? line : firstLine;
      cells.insert(cells.end(), own.begin(), own.end());
      checkSize(cells.size(), 0);
    }
  }
  if (cells.empty()) {
    throw InputError("has no row of label:value pairs in which each label comes once");
  }
  table.addRow(cells, firstLine);
  Recording recording = recordingOf(std::move(table));
  remarks.report("not a row of samples, so it is left out", recording.warnings);
  glued.report("the row has a label twice, so it is left out", recording.warnings);
  return recording;
}

}  // namespace twinbench

#include "storage/recording/text/json_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "storage/recording/headings.h"
#include "storage/recording/settings.h"
#include "storage/recording/tally.h"
#include "storage/recording/text/json_table.h"

namespace twinbench {
namespace {

constexpr auto npos = std::string_view::npos;

/// The place after the string that opens at `quote`. A string cannot span lines, so one cut off ends there.
std::size_t afterString(std::string_view text, std::size_t quote) {
  std::size_t at = quote + 1;
  while (at < text.size() && text[at] != '"' && text[at] != '\n') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return std::min(at + 1, text.size());
}

/// The place after the bracket that closes the first one; npos if none does.
std::size_t afterFirstValue(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    at = letter == '"' ? afterString(text, at) : at + 1;
    if (letter == '{' || letter == '[') {
      ++depth;
    }
    if ((letter == '}' || letter == ']') && --depth == 0) {
      return at;
    }
  }
  return npos;
}

bool opensValue(std::string_view text) {
  return text.starts_with('{') || text.starts_with('[');
}

std::string_view afterComments(std::string_view text) {
  for (text = trim(text); text.starts_with("//");) {
    text = trim(text.substr(std::min(text.find('\n'), text.size())));
  }
  return text;
}

bool isJsonLines(std::string_view text) {
  text = afterComments(text);
  const std::size_t lineEnd = text.find('\n');
  return lineEnd != npos && afterFirstValue(text.substr(0, lineEnd)) != npos &&
         opensValue(trim(text.substr(lineEnd)));
}

KeyedTable readLines(std::string_view text, const ReadProgress& progress, Warnings& warnings) {
  KeyedTable table;
  KeyedTable::Cells cells;
  Tally faulty;
  const std::size_t size = text.size();
  ProgressMeter meter(progress, size);
  for (std::uint32_t line = 1; !text.empty(); ++line) {
    meter.reach(size - text.size());
    std::string_view row = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(row.size() + 1, text.size()));
    row = trim(row);
    if (row.ends_with(',')) {
      row.remove_suffix(1);
    }
    if (opensValue(row) && readJsonCells(row, line, cells)) {
      table.addRow(cells, line);
    } else if (!afterComments(row).empty()) {
      faulty.add(line);
    }
  }
  if (faulty.count > table.lines.size()) {
    throw InputError(fmt::format("line {} is not valid JSON, nor are most of the others", faulty.firstLine));
  }
  faulty.report("not valid JSON, so it is left out", warnings);
  return table;
}

std::vector<KeyedTable> readDocument(std::string_view text, const ReadProgress& progress,
                                     Recording& recording) {
  JsonContent content;
  const std::optional<JsonFault> fault = readJsonDocument(text, content, progress);
  recording.settings = std::move(content.settings);
  std::vector<KeyedTable> tables = std::move(content.tables);
  std::erase_if(tables, [](const KeyedTable& table) { return table.columns.empty(); });
  if (fault) {
    const std::string cause =
        fmt::format("line {}: {}", fault->line,
                    fault->cutShort ? "the file ends before its brackets close" : "not valid JSON");
    if (tables.empty()) {
      throw InputError(cause);
    }
    recording.warnings.push_back(
        Finding::warning("partly-read", "", cause + ", so only the samples before that were read"));
  }
  return tables;
}

/// Whether a shorter array than those of the samples holds settings, such as gains or names.
bool holdsSettings(const KeyedTable& table, std::size_t samples) {
  const bool isText = table.columns.front().channel().unreadable == table.lines.size();
  return table.lines.size() <= maxSettingLength &&
         (isText ? table.columns.size() == 1 : 2 * table.lines.size() <= samples);
}

void addSettingsOf(KeyedTable& table, std::vector<Setting>& settings) {
  for (ChannelBuilder& column : table.columns) {
    column.padTo(table.lines.size());
    const RecordedChannel channel = column.finish();
    for (std::size_t i = 0; i < channel.values.size(); ++i) {
      const std::string separator = channel.name.empty() || channel.name.starts_with('[') ? "" : "/";
      addSetting(settings, fmt::format("{}[{}]{}{}", table.path, i, separator, channel.name),
                 std::isnan(channel.values[i]) ? std::string(channel.labelAt(i))
                                               : fmt::format("{}", channel.values[i]));
    }
  }
}

/// Keeps the longest arrays, whose elements line up as rows.
void keepLongest(std::vector<KeyedTable>& tables, Recording& recording) {
  std::size_t rows = 0;
  for (const KeyedTable& table : tables) {
    if (table.columns.size() > 1 || table.columns.front().channel().unreadable < table.lines.size()) {
      rows = std::max(rows, table.lines.size());
    }
  }
  for (KeyedTable& table : tables) {
    if (table.lines.size() != rows && holdsSettings(table, rows)) {
      addSettingsOf(table, recording.settings);
      table.columns.clear();
    }
  }
  std::erase_if(tables, [](const KeyedTable& table) { return table.columns.empty(); });
  const auto isShorter = [&](const KeyedTable& table) { return table.lines.size() != rows; };
  if (const auto first = std::find_if(tables.begin(), tables.end(), isShorter); first != tables.end()) {
    const auto others = std::count_if(tables.begin(), tables.end(), isShorter) - 1;
    recording.warnings.push_back(
        Finding::note("left-out", "",
                      fmt::format("line {}: {} has {} values and not {}, so it is left out{}",
                                  first->lines.front(), inQuotes(first->path), first->lines.size(), rows,
                                  others > 0 ? fmt::format(", as are {} more arrays", others) : "")));
  }
  std::erase_if(tables, isShorter);
}

/// `within` is the path inside an element. The array's own path is needed only to tell arrays apart.
std::string headingOf(const std::string& array, const std::string& within, bool onlyArray) {
  if (within.empty() || within.starts_with('[')) {
    return array + within;
  }
  return onlyArray ? within : array + '/' + within;
}

}  // namespace

std::string withoutNonFinite(std::string text) {
  if (text.find("NaN") == npos && text.find("Infinity") == npos) {
    return text;
  }
  std::string plain;
  plain.reserve(text.size());
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t wordLength = 0;
    for (const std::string_view each : {"NaN", "Infinity", "-Infinity"}) {
      if (rest.starts_with(each)) {
        wordLength = each.size();
      }
    }
    const std::size_t keptLength = rest.front() == '"' ? afterString(rest, 0) : 1;
    plain += wordLength > 0 ? "null" : rest.substr(0, keptLength);
    rest.remove_prefix(wordLength > 0 ? wordLength : keptLength);
  }
  return plain;
}

bool looksLikeJson(std::string_view text) {
  text = afterComments(text);
  if (!opensValue(text) || trim(text.substr(1)).find_first_of("{}[]\"-/0123456789") != 0) {
    return false;
  }
  const std::size_t end = afterFirstValue(text);
  return end == npos || end == text.size() || isJsonLines(text) || opensValue(trim(text.substr(end)));
}

Recording readJson(std::string text, const ReadProgress& progress) {
  text = withoutNonFinite(std::move(text));
  Recording recording;
  std::vector<KeyedTable> tables;
  if (isJsonLines(text)) {
    tables.push_back(readLines(text, progress, recording.warnings));
  } else {
    tables = readDocument(text, progress, recording);
  }
  keepLongest(tables, recording);
  for (KeyedTable& table : tables) {
    checkSize(recording.channels.size() + table.columns.size(), table.lines.size());
    for (ChannelBuilder& column : table.columns) {
      column.padTo(table.lines.size());
      RecordedChannel& channel = recording.channels.emplace_back(column.finish());
      channel.heading = headingOf(table.path, channel.name, tables.size() == 1);
      Heading heading = parseHeading(channel.heading);
      channel.name = heading.name.empty() ? "column 1" : std::move(heading.name);
      if (channel.unit.empty()) {
        channel.unit = std::move(heading.unit);
        channel.isUnitImplied = heading.isUnitImplied;
      }
    }
  }
  if (recording.channels.empty()) {
    throw InputError(
        "has no array of samples; a JSON recording is an array of objects, an object of arrays, or an object "
        "on each line. From pandas, save it with orient=\"records\"");
  }
  recording.lines = std::move(tables.front().lines);
  return recording;
}

}  // namespace twinbench

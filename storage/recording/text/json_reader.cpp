#include "storage/recording/text/json_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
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

/// Python and MATLAB write NaN and Infinity, which JSON lacks. They become missing values.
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

JsonTable readLines(std::string_view text, const ReadProgress& progress, Warnings& warnings) {
  JsonTable table;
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
    if (!afterComments(row).empty() && !(opensValue(row) && readJsonRow(row, line, table))) {
      faulty.add(line);
    }
  }
  if (faulty.count > table.lines.size()) {
    throw InputError(fmt::format("line {} is not valid JSON, nor are most of the others", faulty.firstLine));
  }
  faulty.report("not valid JSON, so it is left out", warnings);
  return table;
}

std::vector<JsonTable> readArrays(std::string_view text, const ReadProgress& progress, Warnings& warnings) {
  std::vector<JsonTable> tables;
  const std::optional<JsonFault> fault = readJsonArrays(text, tables, progress);
  std::erase_if(tables, [](const JsonTable& table) { return table.columns.empty(); });
  if (fault) {
    const std::string cause =
        fmt::format("line {}: {}", fault->line,
                    fault->cutShort ? "the file ends before its brackets close" : "not valid JSON");
    if (tables.empty()) {
      throw InputError(cause);
    }
    warnings.push_back(
        Finding::warning("partly-read", "", cause + ", so only the samples before that were read"));
  }
  return tables;
}

/// Keeps the longest arrays, whose elements line up as rows.
void keepLongest(std::vector<JsonTable>& tables, Warnings& warnings) {
  std::size_t rows = 0;
  for (const JsonTable& table : tables) {
    rows = std::max(rows, table.lines.size());
  }
  const auto isShorter = [&](const JsonTable& table) { return table.lines.size() < rows; };
  if (const auto first = std::find_if(tables.begin(), tables.end(), isShorter); first != tables.end()) {
    const auto others = std::count_if(tables.begin(), tables.end(), isShorter) - 1;
    warnings.push_back(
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
  std::vector<JsonTable> tables;
  if (isJsonLines(text)) {
    tables.push_back(readLines(text, progress, recording.warnings));
  } else {
    tables = readArrays(text, progress, recording.warnings);
  }
  keepLongest(tables, recording.warnings);
  for (JsonTable& table : tables) {
    checkSize(recording.channels.size() + table.columns.size(), table.lines.size());
    for (ChannelBuilder& column : table.columns) {
      column.padTo(table.lines.size());
      RecordedChannel& channel = recording.channels.emplace_back(column.finish());
      channel.heading = headingOf(table.path, channel.name, tables.size() == 1);
      Heading heading = parseHeading(channel.heading);
      channel.name = heading.name.empty() ? "column 1" : std::move(heading.name);
      if (channel.unit.empty()) {
        channel.unit = std::move(heading.unit);
      }
    }
  }
  if (recording.channels.empty()) {
    throw InputError(
        "has no array of samples; a JSON recording is an array of objects, an object of arrays, or an object "
        "on each line");
  }
  recording.lines = std::move(tables.front().lines);
  return recording;
}

RecordedChannel channelOfKey(const std::string& path) {
  Heading heading = parseHeading(path);
  return {.name = std::move(heading.name), .heading = path, .unit = std::move(heading.unit)};
}

}  // namespace twinbench

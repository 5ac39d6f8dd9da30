#include "storage/recording/text/twincat_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/text.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/tally.h"
#include "storage/recording/text/csv_rows.h"

namespace twinbench {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr std::string_view nameLabel = "Name";
constexpr std::size_t maxHeaderRows = 100;
constexpr std::size_t maxPreambleBytes = 4096;  // Searched for the words that mark an export.

/// A "full timestamp" is a Windows file time, which counts 100 ns from 1601. 10¹⁷ is in 1917.
constexpr std::int64_t minFileTime = 100'000'000'000'000'000;
constexpr double fileTicksPerMs = 1e4;

/// The rows that describe the channels. Each starts with its label, and the first has the names.
struct Header {
  std::vector<CsvRow> rows;

  [[nodiscard]] const std::vector<std::string_view>& names() const { return rows.front().cells; }

  [[nodiscard]] std::string_view cell(std::string_view rowLabel, std::size_t column) const {
    const auto row = std::find_if(rows.begin(), rows.end(), [&](const CsvRow& each) {
      return each.cells.front() == rowLabel && column < each.cells.size();
    });
    return row == rows.end() ? "" : row->cells[column];
  }

  /// The column's header cells that are no numbers. An experiment may name the channel by any of them.
  [[nodiscard]] std::vector<std::string> aliases(std::size_t column) const {
    std::vector<std::string> words;
    for (const CsvRow& row : rows) {
      if (column < row.cells.size() && !cellValue(row.cells[column], DecimalMark::Point)) {
        words.emplace_back(row.cells[column]);
      }
    }
    return words;
  }
};

/// The channels that share a clock.
struct Group {
  std::size_t clockColumn;
  std::vector<ChannelBuilder> channels;
  std::vector<double> times;  ///< ms
  std::vector<std::uint32_t> lines;
};

/// Digits are never grouped here, so a comma is a decimal mark.
std::string withPoint(std::string_view cell) {
  std::string text(cell);
  std::replace(text.begin(), text.end(), ',', '.');
  return text;
}

/// Leaves `row` at the first samples.
Header readHeader(CsvRows& reader, CsvRow& row) {
  Header header;
  reader.next(row);  // The scope's own name.
  while (header.rows.size() < maxHeaderRows && reader.next(row)) {
    if (!header.rows.empty() && isNumberCell(row.cells.front())) {
      return header;
    }
    if (!header.rows.empty() || row.cells.front() == nameLabel) {
      header.rows.push_back(row);
    }
  }
  throw InputError("is a TwinCAT Scope export with no row of names, or no samples");
}

std::vector<Group> groupsOf(const Header& header, Warnings& warnings) {
  std::vector<Group> groups;
  std::vector<std::string> scaled;
  for (std::size_t column = 0; column < header.names().size(); ++column) {
    const std::string name(header.names()[column]);
    if (name == nameLabel) {
      groups.push_back({column});
      continue;
    }
    const std::string_view unit = header.cell("Unit", column);  // "V (Voltage)", or "(None)".
    groups.back().channels.emplace_back(
        RecordedChannel{.name = name,
                        .heading = name,
                        .unit = std::string(unit == "(None)" ? "" : unit.substr(0, unit.rfind(" ("))),
                        .aliases = header.aliases(column)});
    const auto differs = [&](std::string_view rowLabel, double neutral) {
      return parseNumber(withPoint(header.cell(rowLabel, column))).value_or(neutral) != neutral;
    };
    if (differs("ScaleFactor", 1) || differs("Offset", 0)) {
      scaled.push_back(inQuotes(name));
    }
  }
  if (!scaled.empty()) {
    warnings.push_back(Finding::warning(
        "uncertain-scale", "",
        fmt::format("the scope has a scale or an offset for {}, and the file does not say whether "
                    "it was applied. The values are taken as they stand",
                    join(scaled))));
  }
  return groups;
}

/// Reads the clocks' cells as ms.
class Clocks {
 public:
  std::optional<double> read(std::string_view cell) {
    if (const auto stamp = parseStamp(cell); stamp && stamp->whole >= minFileTime) {
      const Stamp first = first_.value_or(*stamp);
      first_ = first;
      return stamp->since(first) / fileTicksPerMs;
    }
    const std::optional<double> time = parseNumber(withPoint(cell));
    return time && std::isfinite(*time) ? time : std::nullopt;
  }

 private:
  std::optional<Stamp> first_;
};

/// Returns false if a group's samples had to be left out. A group that has ended has blanks or nothing.
bool addSamples(const CsvRow& row, Clocks& clocks, std::vector<Group>& groups) {
  const auto cell = [&](std::size_t column) { return column < row.cells.size() ? row.cells[column] : ""; };
  bool allRead = true;
  for (Group& group : groups) {
    const std::optional<double> time = clocks.read(cell(group.clockColumn));
    if (!time || group.clockColumn + group.channels.size() >= row.cells.size() ||
        (!group.times.empty() && *time <= group.times.back())) {
      allRead = allRead && cell(group.clockColumn).empty();
      continue;
    }
    group.times.push_back(*time);
    group.lines.push_back(row.line);
    for (std::size_t i = 0; i < group.channels.size(); ++i) {
      group.channels[i].add(withPoint(cell(group.clockColumn + 1 + i)), row.line);
    }
  }
  return allRead;
}

/// Gives `recording` a row for each time that any group has.
void merge(std::vector<Group>& groups, const Header& header, Recording& recording) {
  std::vector<double> times;
  for (const Group& group : groups) {
    times.insert(times.end(), group.times.begin(), group.times.end());
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  checkSize(header.names().size(), times.size());
  recording.lines.resize(times.size());
  recording.channels.push_back(
      {.name = "time", .heading = "time [ms]", .unit = "ms", .values = times, .aliases = header.aliases(0)});
  for (Group& group : groups) {
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < group.times.size(); ++i) {
      rows.push_back(std::lower_bound(times.begin(), times.end(), group.times[i]) - times.begin());
      recording.lines[rows.back()] = group.lines[i];
    }
    for (ChannelBuilder& builder : group.channels) {
      RecordedChannel& channel = recording.channels.emplace_back(builder.finish());
      std::vector<double> values(times.size(), missing);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        values[rows[i]] = channel.values[i];
      }
      channel.values = std::move(values);
      channel.sinceFirst.clear();
      channel.labels.clear();
      channel.labelNumbers.clear();
    }
  }
}

}  // namespace

bool looksLikeTwinCat(std::string_view text) {
  return text.substr(text.starts_with('"') ? 1 : 0).starts_with(nameLabel) &&
         text.substr(0, maxPreambleBytes).find("Starttime of export") != std::string_view::npos;
}

Recording readTwinCat(std::string_view text, const ReadProgress& progress) {
  const char delimiter = text.at(nameLabel.size() + (text.starts_with('"') ? 2 : 0));
  CsvRows reader(text, delimiter);
  CsvRow row;
  const Header header = readHeader(reader, row);
  checkSize(header.names().size(), 0);
  Recording recording;
  std::vector<Group> groups = groupsOf(header, recording.warnings);

  Clocks clocks;
  Tally faulty;
  ProgressMeter meter(progress, text.size());
  for (bool first = true; row.cells.front() != "EOF"; first = false) {
    if (row.cells.size() > header.names().size() || (first && row.cells.size() < header.names().size())) {
      throw InputError(
          fmt::format("line {} has {} cells, but there are {} columns. Export from TwinCAT Scope with "
                      "timelines, and with tabs as the separator",
                      row.line, row.cells.size(), header.names().size()));
    }
    if (delimiter == ' ' && groups.size() > 1 && row.cells.size() < header.names().size()) {
      throw InputError(
          fmt::format("line {} is short, and blanks do not show which channels have ended. Export from "
                      "TwinCAT Scope with tabs as the separator",
                      row.line));
    }
    if (!addSamples(row, clocks, groups)) {
      faulty.add(row.line);
    }
    meter.reach(text.size() - reader.bytesLeft());
    if (!reader.next(row)) {
      break;
    }
  }
  faulty.report("a sample is cut off, or its time is unreadable or no later than the last, so it is left out",
                recording.warnings);
  merge(groups, header, recording);
  if (recording.rows() == 0) {
    throw InputError("has no whole row of numbers");
  }
  return recording;
}

}  // namespace twinbench

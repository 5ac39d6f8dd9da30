#include "storage/recording/signals/table_clocks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/base/units.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/timeline.h"

namespace twinbench {
namespace {

/// The name of the seconds that a channel holds fractions of, less its "s" or "sec", and their size in s.
std::optional<std::pair<std::string, double>> secondsNamedBy(const std::string& fraction) {
  static constexpr std::array<std::pair<std::string_view, double>, 8> words{{{"nanosec", 1e-9},
                                                                             {"nsec", 1e-9},
                                                                             {"nanos", 1e-9},
                                                                             {"microsec", 1e-6},
                                                                             {"usec", 1e-6},
                                                                             {"micros", 1e-6},
                                                                             {"millisec", 1e-3},
                                                                             {"msec", 1e-3}}};
  const std::string name = lowerCase(fraction);
  for (const auto& [word, size] : words) {
    if (const std::size_t at = name.rfind(word); at != std::string::npos) {
      return std::pair(name.substr(0, at), size);
    }
  }
  if (name.ends_with("_ns") || name.ends_with("_us") || name.ends_with("_ms")) {
    const std::size_t at = name.size() - 2;
    return std::pair(name.substr(0, at), conversionFactor(name.substr(at), "s"));
  }
  return std::nullopt;
}

bool namesSeconds(const RecordedChannel& channel, const std::string& stem) {
  const std::string name = lowerCase(channel.name);
  return name == stem + 's' || name == stem + "sec" || name == stem + "secs" || name == stem + "seconds";
}

bool areWholeBelow(const RecordedChannel& channel, double limit) {
  return channel.unreadable < channel.values.size() &&
         std::ranges::none_of(channel.values, [&](double value) {
           return value < 0 || value >= limit || value > std::floor(value);
         });
}

void addFraction(RecordedChannel& seconds, const RecordedChannel& fraction, double size) {
  const auto first = std::ranges::find_if(seconds.values, [](double value) { return !std::isnan(value); });
  const double start = first != seconds.values.end() ? *first : 0.0;
  seconds.sinceFirst.resize(seconds.values.size());
  for (std::size_t row = 0; row < seconds.values.size(); ++row) {
    seconds.sinceFirst[row] = (seconds.values[row] - start) + size * fraction.values[row];
    seconds.values[row] += size * fraction.values[row];
  }
  seconds.unit = "s";
  seconds.isUnitImplied = false;
}

/// What a clock's name has beyond the word for time: "q" for "q_time", and "2" for "t2". Empty for "time.1",
/// which is how pandas tells copies apart.
std::string tagOfClock(const RecordedChannel& clock) {
  std::string name = lowerCase(clock.name);
  if (!clock.unit.empty() && name.ends_with('_' + lowerCase(clock.unit))) {
    name.resize(name.size() - clock.unit.size() - 1);
  }
  if (isNumberedTime(name) || name == "t") {
    name.erase(0, 1);
  } else if (name.ends_with("_t")) {
    name.pop_back();
  }
  for (const std::string_view word : {"timestamp", "time", "stamp"}) {
    if (const std::size_t at = name.find(word); at != std::string::npos) {
      name.erase(at, word.size());
    }
  }
  constexpr std::string_view separators = "_ ./-(){}";
  if (name.starts_with('.') || name.starts_with(" (")) {
    name.erase(name.find_last_not_of("0123456789)") + 1);
  }
  name.erase(0, name.find_first_not_of(separators));
  return name.erase(name.find_last_not_of(separators) + 1);
}

bool carriesTag(const std::string& channel, const std::string& tag) {
  const std::string name = lowerCase(channel);
  const auto isApart = [&](std::size_t at) {
    return at == 0 || at == name.size() || std::isalnum(static_cast<unsigned char>(name[at])) == 0 ||
           std::isalnum(static_cast<unsigned char>(name[at - 1])) == 0 ||
           (std::isdigit(static_cast<unsigned char>(name[at])) != 0) !=
               (std::isdigit(static_cast<unsigned char>(name[at - 1])) != 0);
  };
  return !tag.empty() && ((name.starts_with(tag) && isApart(tag.size())) ||
                          (name.ends_with(tag) && isApart(name.size() - tag.size())));
}

struct TableClock {
  std::size_t column = 0;
  std::string tag;
  bool namesChannels = false;
};

bool isAmong(const std::vector<TableClock>& clocks, std::size_t column) {
  return std::ranges::find(clocks, column, &TableClock::column) != clocks.end();
}

std::vector<TableClock> describeClocks(const Recording& table, std::vector<std::size_t> columns) {
  std::ranges::sort(columns);
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  std::vector<TableClock> clocks;
  for (const std::size_t column : columns) {
    TableClock& clock = clocks.emplace_back(TableClock{column, tagOfClock(table.channels[column])});
    for (std::size_t i = 0; i < table.channels.size() && !clock.namesChannels; ++i) {
      clock.namesChannels =
          !std::ranges::binary_search(columns, i) && carriesTag(table.channels[i].name, clock.tag);
    }
  }
  return clocks;
}

std::vector<TableClock> findClocks(const Recording& table) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < table.channels.size(); ++i) {
    if (mayBeClock(table.channels[i])) {
      columns.push_back(i);
    }
  }
  std::vector<double> spans;  // s
  std::erase_if(columns, [&, several = columns.size() > 1](std::size_t column) {
    const RecordedChannel& channel = table.channels[column];
    const double span = several ? spanIfRising(channel) : 0.0;
    if (span > 0) {
      spans.push_back(span * (isUnitOfKind(channel.unit, "s") ? conversionFactor(channel.unit, "s") : 1.0));
    }
    return !(span > 0);
  });
  constexpr double maxSpanRatio = 300;  // Heuristic. Beyond it, they are one clock in two units.
  if (columns.size() < 2 || std::ranges::max(spans) > maxSpanRatio * std::ranges::min(spans)) {
    return {};
  }
  const std::vector<TableClock> clocks = describeClocks(table, columns);
  const auto untagged =
      std::ranges::count_if(clocks, [](const TableClock& clock) { return clock.tag.empty(); });
  const bool areAlike = untagged == 0 || std::ranges::all_of(clocks, [](const TableClock& clock) {
                          return clock.tag.find_first_not_of("0123456789") == std::string::npos;
                        });
  const bool headColumns = std::ranges::none_of(clocks, [&](const TableClock& clock) {
    return clock.column + 1 == table.channels.size() || isAmong(clocks, clock.column + 1);
  });
  const bool goByName =
      std::ranges::count(clocks, true, &TableClock::namesChannels) + std::min<std::ptrdiff_t>(untagged, 1) ==
      std::ssize(clocks);
  return (areAlike && headColumns) || goByName ? clocks : std::vector<TableClock>();
}

/// An index into `clocks`.
std::size_t clockOfColumn(const Recording& table, const std::vector<TableClock>& clocks, std::size_t column) {
  std::optional<std::size_t> named;
  std::size_t left = 0;
  for (std::size_t i = 0; i < clocks.size(); ++i) {
    if (clocks[i].column == column) {
      return i;
    }
    if (carriesTag(table.channels[column].name, clocks[i].tag) &&
        (!named || clocks[i].tag.size() > clocks[*named].tag.size())) {
      named = i;
    }
    left = clocks[i].column < column ? i : left;
  }
  const auto plain = std::ranges::find(clocks, false, &TableClock::namesChannels);
  const bool hasOnePlain =
      std::ranges::count(clocks, false, &TableClock::namesChannels) == 1 && plain->tag.empty();
  return named.value_or(hasOnePlain ? static_cast<std::size_t>(plain - clocks.begin()) : left);
}

/// A slower clock's columns end sooner, or have blanks between their samples.
void dropBlankRows(Recording& part) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < part.rows(); ++row) {
    if (std::ranges::any_of(part.channels,
                            [&](const RecordedChannel& each) { return !std::isnan(each.values[row]); })) {
      rows.push_back(row);
    }
  }
  if (rows.size() < part.rows() && !rows.empty()) {
    keepRows(part, rows);
  }
}

}  // namespace

bool joinSecondsAndFractions(Recording& part) {
  const std::size_t channels = part.channels.size();
  for (std::size_t i = channels; i-- > 0;) {
    const auto named = secondsNamedBy(part.channels[i].name);
    if (!named || !areWholeBelow(part.channels[i], std::round(1 / named->second))) {
      continue;
    }
    const double size = named->second;
    const auto seconds = std::ranges::find_if(part.channels, [&](const RecordedChannel& each) {
      return namesSeconds(each, named->first) && areWholeBelow(each, HUGE_VAL);
    });
    if (seconds == part.channels.end()) {
      continue;
    }
    addFraction(*seconds, part.channels[i], size);
    part.warnings.push_back(
        Finding::note("clock-repaired", "",
                      fmt::format("{} is added to {}, as its fraction of a second",
                                  inQuotes(part.channels[i].name), inQuotes(seconds->name))));
    if (part.clock == i) {
      part.clock = seconds - part.channels.begin();
    }
    if (part.clock > i) {
      part.clock = part.clock.value_or(1) - 1;
    }
    part.channels.erase(part.channels.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return part.channels.size() < channels;
}

std::vector<std::string> splitByClock(Recording& table, const std::vector<std::string>& clocks) {
  std::vector<std::size_t> columns;
  columns.reserve(clocks.size());
  for (const std::string& name : clocks) {
    columns.push_back(
        locateErrors("clocks", [&] { return &findChannel(table, name) - table.channels.data(); }));
  }
  const std::vector<TableClock> found = clocks.empty() ? findClocks(table) : describeClocks(table, columns);
  if (found.empty()) {
    const RecordedChannel* time = detectTimeChannel(table);
    return time != nullptr ? std::vector{uniqueNameOf(table, *time)} : std::vector<std::string>();
  }
  const RecordedChannel& first = table.channels[found.front().column];
  if (std::ranges::all_of(found, [&](const TableClock& clock) {
        const RecordedChannel& other = table.channels[clock.column];
        return &other == &first || (other.values == first.values && other.unit == first.unit);
      })) {
    table.clock = found.front().column;
    return {uniqueNameOf(table, first)};
  }
  std::vector<std::string> names;
  std::vector<Recording> parts;
  for (const TableClock& clock : found) {
    names.push_back(uniqueNameOf(table, table.channels[clock.column]));
    parts.push_back({.lines = table.lines, .name = names.back(), .rowWord = table.rowWord});
  }
  for (std::size_t column = 0; column < table.channels.size(); ++column) {
    Recording& part = parts[clockOfColumn(table, found, column)];
    if (isAmong(found, column)) {
      part.clock = part.channels.size();
    }
    part.channels.push_back(std::move(table.channels[column]));
  }
  std::ranges::for_each(parts, dropBlankRows);
  alignParts(parts);
  table.channels.clear();
  table.lines.clear();
  table.parts = std::move(parts);
  return names;
}

}  // namespace twinbench

#include "storage/recording/text/line_stamps.h"

#include <algorithm>

#include "core/base/text.h"
#include "storage/recording/clock_text.h"

namespace twinbench {
namespace {

constexpr std::size_t maxStampBytes = 48;
constexpr std::size_t maxLoggerPrefixBytes = 96;

void skipAny(std::string_view& text, std::string_view marks) {
  text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
}

LineStamp takeMonitorStamp(std::string_view& line) {
  const bool inBrackets = line.starts_with('[');
  const std::size_t end = line.substr(0, maxStampBytes).find(inBrackets ? ']' : '>');
  if (end == std::string_view::npos || end < 2) {
    return {};
  }
  const std::size_t start = inBrackets ? 1 : 0;
  const std::string_view stamp = trim(line.substr(start, end - start - (line[end - 1] == '-' ? 1 : 0)));
  if (!parseClockTime(stamp)) {
    return {};
  }
  line.remove_prefix(end + (line.substr(end + 1).starts_with(' ') ? 2 : 1));
  return {stamp};
}

LineStamp takeEspStamp(std::string_view& line) {
  if (line.find_first_of("EWIDV") != 0 || !line.substr(1).starts_with(" (")) {
    return {};
  }
  const std::string_view time = line.substr(3, line.find(')') - 3);
  const std::size_t colon = line.find(": ", time.size());
  if (colon == std::string_view::npos || !parseNumber(time)) {
    return {};
  }
  line.remove_prefix(colon + 2);
  return {time, "ms"};
}

/// Where a logger's level ends; 0 if there is none. Between a table's delimiters, it is a cell.
std::size_t endOfLevel(std::string_view line) {
  line = line.substr(0, maxLoggerPrefixBytes);
  for (const std::string_view level : {"INFO", "DEBUG", "WARNING", "WARN", "ERROR"}) {
    const std::size_t at = line.find(level);
    if (at != std::string_view::npos && at > 0 && line.find_first_of(" [:", at - 1) == at - 1 &&
        line.find_first_of(" ]:", at) == at + level.size()) {
      return at + level.size();
    }
  }
  return 0;
}

/// The clock time that starts `text`, of one word or two.
std::string_view leadingClockTime(std::string_view text) {
  skipAny(text, "[");
  const std::size_t first = text.find_first_of(" ]");
  const std::size_t second = first == std::string_view::npos ? first : text.find_first_of(" ]", first + 1);
  for (std::string_view time : {text.substr(0, second), text.substr(0, first)}) {
    time = time.substr(0, time.find_last_of("0123456789Z") + 1);
    if (parseClockTime(time)) {
      return time;
    }
  }
  return {};
}

LineStamp takeLoggerStamp(std::string_view& line) {
  const std::size_t levelEnd = endOfLevel(line);
  if (levelEnd == 0) {
    return {};
  }
  LineStamp stamp{leadingClockTime(line)};
  std::string_view rest = line.substr(levelEnd);
  skipAny(rest, "] ");
  // ROS follows the level with its time and the node. A list of values would have commas, and no colon.
  const std::size_t end = rest.starts_with('[') ? rest.find("]:") : std::string_view::npos;
  if (end != std::string_view::npos) {
    const std::string_view time = rest.substr(1, rest.find_first_of(",]") - 1);
    stamp = stamp.time.empty() && parseNumber(time) ? LineStamp{time, "s"} : stamp;
    rest.remove_prefix(end + 1);
  }
  if (stamp.time.empty()) {
    return {};
  }
  skipAny(rest, " :|");
  line = rest.substr(rest.starts_with("- ") ? 2 : 0);
  return stamp;
}

}  // namespace

LineStamp takeStamp(std::string_view& line) {
  for (const auto take : {takeLoggerStamp, takeMonitorStamp, takeEspStamp}) {
    if (const LineStamp stamp = take(line); !stamp.time.empty()) {
      return stamp;
    }
  }
  return {};
}

}  // namespace twinbench

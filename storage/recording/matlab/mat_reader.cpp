#include "storage/recording/matlab/mat_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/matlab/mat_arrays.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/timeline.h"

namespace twinbench {
namespace {

using matlab::Array;
using matlab::Content;

/// The path of the struct that holds an array; empty for a top-level variable.
std::string parentOf(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  return dot == std::string::npos ? "" : path.substr(0, dot);
}

std::string leafOf(const std::string& path) {
  return path.substr(path.rfind('.') + 1);
}

/// Whether the array is a vector with the name of a time. `tout` is Simulink's. A capital T may be anything.
bool isClock(const Array& array) {
  const Heading heading = parseHeading(leafOf(array.path));
  const bool rises = std::is_sorted(array.numbers.begin(), array.numbers.end()) &&
                     (array.numbers.empty() || array.numbers.front() < array.numbers.back());
  return array.size.size() == 1 &&
         (heading.name == "tout" || (isNumberedTime(heading.name) && rises) ||
          detectTimeChannel({.channels = {{.name = heading.name, .unit = heading.unit}}}) != nullptr);
}

/// What a clock's name has beyond the word: "2" for "t2", "_slow" for "time_slow".
std::string tagOf(const std::string& path) {
  const std::string leaf = leafOf(path);
  if (isNumberedTime(leaf)) {
    return leaf.substr(1);
  }
  constexpr std::string_view word = "time";
  return lowerCase(leaf).starts_with(word) ? leaf.substr(word.size()) : "";
}

/// Sorts a file's arrays into parts. An array goes with the nearest clock of its length, in its own struct or
/// one above.
class PartBuilder {
 public:
  explicit PartBuilder(const std::vector<Array>& arrays) {
    std::set<std::string> variables;
    for (const Array& array : arrays) {
      if (array.content == Content::Text) {
        texts_[array.path] = array.text;
      } else if (isSignal(array)) {
        variables.insert(array.path.substr(0, array.path.find_first_of(".({")));
        if (isClock(array)) {
          clocks_[{parentOf(array.path), array.size.front()}].push_back(array.path);
        }
      }
    }
    dropCapitalTs();
    commonPrefix_ = variables.size() == 1 ? *variables.begin() + '.' : "";
  }

  static bool isSignal(const Array& array) {
    const bool describesSignal = leafOf(array.path) == "dimensions" || leafOf(array.path) == "plotStyle";
    return !array.size.empty() && (!array.numbers.empty() || !array.counts.empty()) && !describesSignal;
  }

  void add(Array array) {
    const auto [scope, rows] = clockScopeOf(array);
    const auto [entry, isNew] =
        indices_.try_emplace({scope, rows, tagFor(array.path, {scope, rows})}, parts_.size());
    if (isNew) {
      const std::string name = scope.empty() ? array.path : scope;
      parts_.push_back({.lines = countedRows(rows), .name = name, .rowWord = "sample"});
    }
    Recording& part = parts_[entry->second];
    const std::size_t width = (array.numbers.size() + array.counts.size()) / rows;
    checkSize(part.channels.size() + width, rows);
    const bool rowsComeFirst = array.size.front() == rows;
    for (std::size_t column = 0; column < width; ++column) {
      ChannelBuilder builder(describe(array.path, width == 1 ? "" : fmt::format("({})", column + 1)));
      builder.reserve(rows);
      for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t at = rowsComeFirst ? column * rows + row : row * width + column;
        if (array.counts.empty()) {
          builder.add(array.numbers[at]);
        } else {
          builder.add(Stamp{array.counts[at]});
        }
      }
      part.channels.push_back(builder.finish());
    }
  }

  std::vector<Recording> finish() {
    for (Recording& part : parts_) {
      detectClock(part);
      std::map<std::string, int> uses;
      for (const RecordedChannel& channel : part.channels) {
        ++uses[channel.name];
      }
      for (RecordedChannel& channel : part.channels) {
        if (uses[channel.name] > 1) {  // Two signals have one label.
          channel.name = channel.heading;
        }
      }
    }
    return std::move(parts_);
  }

 private:
  /// A struct's path, and a number of samples.
  using ClockScope = std::pair<std::string, std::size_t>;

  /// An array called "T" is no clock if the file has another clock of its length.
  void dropCapitalTs() {
    std::set<std::size_t> lengths;
    for (const auto& [clockScope, paths] : clocks_) {
      if (std::any_of(paths.begin(), paths.end(),
                      [](const std::string& path) { return leafOf(path) != "T"; })) {
        lengths.insert(clockScope.second);
      }
    }
    for (auto& entry : clocks_) {
      std::erase_if(entry.second, [&](const std::string& path) {
        return leafOf(path) == "T" && lengths.contains(entry.first.second);
      });
    }
    std::erase_if(clocks_, [](const auto& entry) { return entry.second.empty(); });
  }

  /// Where one scope has several clocks, "q2" goes with "t2".
  [[nodiscard]] std::string tagFor(const std::string& path, const ClockScope& clockScope) const {
    const auto clocks = clocks_.find(clockScope);
    for (std::size_t i = 0; clocks != clocks_.end() && clocks->second.size() > 1 && i < clocks->second.size();
         ++i) {
      if (std::string tag = tagOf(clocks->second[i]); !tag.empty() && path.ends_with(tag)) {
        return tag;
      }
    }
    return {};
  }

  /// The struct whose clock the array is on, and its number of samples, along its first or last dimension.
  [[nodiscard]] ClockScope clockScopeOf(const Array& array) const {
    for (std::string scope = parentOf(array.path);; scope = parentOf(scope)) {
      for (const std::size_t rows : {array.size.front(), array.size.back()}) {
        if (clocks_.contains({scope, rows})) {
          return {scope, rows};
        }
      }
      if (scope.empty()) {
        break;
      }
    }
    const std::size_t rows = std::max(array.size.front(), array.size.back());
    // A struct with no clock may have one beside it, in a struct of its own.
    const auto fits = [&](const auto& clock) { return clock.first.second == rows; };
    const bool oneFits = std::count_if(clocks_.begin(), clocks_.end(), fits) == 1;
    return oneFits ? std::find_if(clocks_.begin(), clocks_.end(), fits)->first
                   : std::pair(std::string(), rows);
  }

  /// The text at the first of `paths` that has one.
  [[nodiscard]] std::string textAt(const std::vector<std::string>& paths) const {
    for (const std::string& path : paths) {
      if (const auto found = texts_.find(path); found != texts_.end()) {
        return std::string(trim(found->second));
      }
    }
    return {};
  }

  [[nodiscard]] RecordedChannel describe(const std::string& path, const std::string& column) const {
    const std::string parent = parentOf(path);
    const std::string leaf = leafOf(path);
    std::string name = path.starts_with(commonPrefix_) ? path.substr(commonPrefix_.size()) : path;
    std::string unit = textAt({"units." + path, parent + ".units." + leaf, "units." + name});
    if (leaf == "values" ||
        lowerCase(leaf) == "data") {  // A struct for each signal, as Simulink and dSPACE write.
      std::string label = textAt({parent + ".label", parent + ".Name", parent + ".name"});
      // Simulink puts a name that it has carried along a line in angle brackets.
      if (label.starts_with('<') && label.ends_with('>')) {
        label = label.substr(1, label.size() - 2);
      }
      if (label.empty() && leafOf(parent).starts_with("signals")) {
        label = leafOf(parent) == "signals" && !parentOf(parent).empty() ? parentOf(parent) : parentOf(name);
      }
      if (!label.empty()) {
        name = label;
      }
      if (unit.empty()) {
        unit = textAt({parent + ".Unit", parent + ".unit", parent + ".units"});
      }
    }
    const Heading heading = parseHeading(name);
    return {.name = heading.name + column,
            .heading = path + column,
            .unit = unit.empty() ? heading.unit : unit,
            .aliases = {leaf + column}};
  }

  /// Picks one of the part's clocks by the fields' own names, since "log.t" is no name of a time.
  void detectClock(Recording& part) const {
    Recording leaves;
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < part.channels.size(); ++i) {
      const RecordedChannel& channel = part.channels[i];
      const auto clocks = clocks_.find({parentOf(channel.heading), part.rows()});
      if (clocks != clocks_.end() &&
          std::count(clocks->second.begin(), clocks->second.end(), channel.heading) > 0) {
        leaves.channels.push_back(
            {.name = channel.aliases.front() == "tout" ? "seconds" : channel.aliases.front()});
        indices.push_back(i);
      }
    }
    if (const RecordedChannel* time =
            indices.size() == 1 ? leaves.channels.data() : detectTimeChannel(leaves)) {
      part.clock = indices[time - leaves.channels.data()];
    }
  }

  std::map<std::string, std::string> texts_;
  std::map<ClockScope, std::vector<std::string>> clocks_;  ///< The clocks' paths.
  std::string commonPrefix_;  ///< Left out of the names, if one struct holds all the signals.
  std::map<std::tuple<std::string, std::size_t, std::string>, std::size_t> indices_;
  std::vector<Recording> parts_;
};

}  // namespace

bool isMatFile(std::string_view bytes) {
  using namespace std::string_view_literals;
  constexpr std::size_t versionAt = 124;
  const std::string_view mark = bytes.substr(std::min(versionAt, bytes.size()), 4);
  return mark == "\0\1IM"sv || mark == "\0\2IM"sv || mark == "\1\0MI"sv || mark == "\2\0MI"sv;
}

Recording readMatFile(std::string_view bytes, const ReadProgress& progress) {
  constexpr std::size_t maxRemarks = 10;
  Warnings warnings;
  std::vector<Array> arrays = matlab::readArrays(bytes, warnings, progress);
  PartBuilder partBuilder(arrays);
  for (Array& array : arrays) {
    if (PartBuilder::isSignal(array)) {
      partBuilder.add(std::move(array));
    } else if (array.content == Content::Unread && warnings.size() < maxRemarks) {
      warnings.push_back(
          Finding::note("left-out", "", fmt::format("{} is left out: it {}", array.path, array.text)));
    }
  }
  std::vector<Recording> parts = partBuilder.finish();
  if (parts.empty()) {
    throw InputError("is a MAT file with no array of samples" +
                     (warnings.empty() ? "" : ": " + join(warnings, "; ")));
  }
  alignParts(parts);
  return joinParts(std::move(parts), std::move(warnings));
}

}  // namespace twinbench

#include "storage/recording/matlab/mat_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/matlab/mat_arrays.h"
#include "storage/recording/parts.h"
#include "storage/recording/timeline.h"

namespace twinbench {
namespace {

using matlab::Array;
using matlab::Content;

/// The struct that holds it; empty for a variable.
std::string parentOf(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  return dot == std::string::npos ? "" : path.substr(0, dot);
}

std::string leafOf(const std::string& path) {
  return path.substr(path.rfind('.') + 1);
}

/// A vector that is called as the time is. `tout` is Simulink's.
bool isClock(const Array& array) {
  const Heading heading = parseHeading(leafOf(array.path));
  return array.size.size() == 1 &&
         (heading.name == "tout" ||
          detectTimeChannel({.channels = {{.name = heading.name, .unit = heading.unit}}}) != nullptr);
}

/// Sorts a file's arrays into parts. An array goes with the nearest clock of its length, in its own struct or
/// one above.
class Assembly {
 public:
  explicit Assembly(const std::vector<Array>& arrays) {
    std::set<std::string> variables;
    for (const Array& array : arrays) {
      if (array.content == Content::Text) {
        texts_[array.path] = array.text;
      } else if (isSignal(array)) {
        variables.insert(array.path.substr(0, array.path.find_first_of(".({")));
        if (isClock(array)) {
          clocks_.emplace(parentOf(array.path), array.size.front());
        }
      }
    }
    sharedStart_ = variables.size() == 1 ? *variables.begin() + '.' : "";
  }

  static bool isSignal(const Array& array) {
    const bool describesSignal = leafOf(array.path) == "dimensions" || leafOf(array.path) == "plotStyle";
    return !array.size.empty() && (!array.numbers.empty() || !array.counts.empty()) && !describesSignal;
  }

  void add(Array array) {
    const auto [scope, rows] = homeOf(array);
    const auto [entry, isNew] = indices_.try_emplace({scope, rows}, parts_.size());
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
        array.counts.empty() ? builder.add(array.numbers[at]) : builder.add(Stamp{array.counts[at]});
      }
      part.channels.push_back(builder.finish());
    }
  }

  std::vector<Recording> finish() {
    for (Recording& part : parts_) {
      settleClock(part);
      std::map<std::string, int> uses;
      for (const RecordedChannel& channel : part.channels) {
        ++uses[channel.name];
      }
      for (RecordedChannel& channel : part.channels) {
        channel.name =
            uses[channel.name] > 1 ? channel.heading : channel.name;  // Two signals have one label.
      }
    }
    return std::move(parts_);
  }

 private:
  /// The struct whose clock it is on, and its number of samples. Those lie along its first or last dimension.
  [[nodiscard]] std::pair<std::string, std::size_t> homeOf(const Array& array) const {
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
    const auto fits = [&](const auto& clock) { return clock.second == rows; };
    const bool oneFits = std::count_if(clocks_.begin(), clocks_.end(), fits) == 1;
    return oneFits ? *std::find_if(clocks_.begin(), clocks_.end(), fits) : std::pair(std::string(), rows);
  }

  [[nodiscard]] std::string textAt(const std::string& path) const {
    const auto found = texts_.find(path);
    return found == texts_.end() ? "" : std::string(trim(found->second));
  }

  [[nodiscard]] RecordedChannel describe(const std::string& path, const std::string& column) const {
    std::string name = path.starts_with(sharedStart_) ? path.substr(sharedStart_.size()) : path;
    std::string unit = textAt("units." + path);
    if (leafOf(path) == "values" && leafOf(parentOf(path)).starts_with("signals")) {
      std::string label = textAt(parentOf(path) + ".label");
      // Simulink puts a name that it has carried along a line in angle brackets.
      label = label.size() > 2 && label.front() == '<' && label.back() == '>'
                  ? label.substr(1, label.size() - 2)
                  : label;
      const bool isOnly = leafOf(parentOf(path)) == "signals" && !parentOf(parentOf(path)).empty();
      name = !label.empty() ? label : isOnly ? parentOf(parentOf(path)) : parentOf(name);
    }
    const Heading heading = parseHeading(name);
    return {.name = heading.name + column,
            .heading = path + column,
            .unit = unit.empty() ? heading.unit : unit,
            .aliases = {leafOf(path) + column}};
  }

  /// By the fields' own names, since "log.t" is no name of a time.
  static void settleClock(Recording& part) {
    Recording leaves;
    for (const RecordedChannel& channel : part.channels) {
      const std::string& leaf = channel.aliases.front();
      leaves.channels.push_back({.name = leaf == "tout" ? "seconds" : leaf, .unit = channel.unit});
    }
    if (const RecordedChannel* time = detectTimeChannel(leaves)) {
      part.clock = time - leaves.channels.data();
    }
  }

  std::map<std::string, std::string> texts_;
  std::set<std::pair<std::string, std::size_t>> clocks_;
  std::string sharedStart_;  ///< Left out of the names, if one struct holds all the signals.
  std::map<std::pair<std::string, std::size_t>, std::size_t> indices_;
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
  constexpr std::size_t mostRemarks = 10;
  Warnings warnings;
  std::vector<Array> arrays = matlab::readArrays(bytes, warnings, progress);
  Assembly assembly(arrays);
  for (Array& array : arrays) {
    if (Assembly::isSignal(array)) {
      assembly.add(std::move(array));
    } else if (array.content == Content::Unread && warnings.size() < mostRemarks) {
      warnings.push_back(fmt::format("{} is left out: it {}", array.path, array.text));
    }
  }
  std::vector<Recording> parts = assembly.finish();
  if (parts.empty()) {
    throw InputError("is a MAT file with no array of samples" +
                     (warnings.empty() ? "" : ": " + join(warnings, "; ")));
  }
  alignParts(parts);
  return joinParts(std::move(parts), std::move(warnings));
}

}  // namespace twinbench

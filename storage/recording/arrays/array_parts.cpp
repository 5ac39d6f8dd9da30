#include "storage/recording/arrays/array_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/base/text.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/headings.h"
#include "storage/recording/settings.h"
#include "storage/recording/signals/element_names.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/table_clocks.h"
#include "storage/recording/signals/timeline.h"

namespace twinbench {
namespace {

class PartBuilder {
 public:
  PartBuilder(const std::vector<Array>& arrays, Notation notation) : isMatlab_(notation == Notation::Matlab) {
    std::set<std::string> variables;
    for (const Array& array : arrays) {
      if (array.content == Content::Texts && array.size.empty() && !array.texts.empty()) {
        texts_[array.path] = array.texts.front();
      } else if (isSignal(array)) {
        variables.insert(array.path.substr(0, array.path.find_first_of(".({")));
        longest_ = std::max(longest_, std::ranges::max(array.size));
        if (isClock(array)) {
          clocks_[{parentOf(array.path), array.size.front()}].push_back(array.path);
        }
      }
    }
    dropCapitalTs();
    commonPrefix_ = isMatlab_ && variables.size() == 1 ? *variables.begin() + '.' : "";
  }

  [[nodiscard]] bool isSignal(const Array& array) const {
    const bool describesSignal = leafOf(array.path) == "dimensions" || leafOf(array.path) == "plotStyle";
    return !array.size.empty() && array.elements() > 0 && !describesSignal;
  }

  /// Whether the array is a single value, or is short and has no clock, beside arrays that are longer.
  [[nodiscard]] bool isSetting(const Array& array) const {
    const std::string leaf = lowerCase(leafOf(array.path));
    const bool describesSignal =
        std::ranges::count(std::array{"unit", "units", "label", "blockname", "dimensions", "plotstyle"},
                           leaf) > 0 ||
        array.path.starts_with("units.") || leafOf(parentOf(array.path)) == "units";
    return array.content <= Content::Texts && !describesSignal &&
           (array.size.empty() ||
            (array.elements() <= maxSettingLength && !clocks_.contains(clockScopeOf(array)) &&
             (2 * array.elements() <= longest_ || array.content == Content::Texts)));
  }

  void addSettings(const Array& array, std::vector<Setting>& settings) const {
    const RecordedChannel described = describe(array.path, "");
    for (std::size_t i = 0; i < array.elements(); ++i) {
      Setting setting{array.path + (array.size.empty() ? "" : indexText(array.size, i)), {}, described.unit};
      if (array.content == Content::Texts) {
        setting.text = array.texts[i];
      } else {
        setting.value = array.counts.empty() ? array.numbers[i] : static_cast<double>(array.counts[i]);
      }
      addSetting(settings, std::move(setting));
    }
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
    const std::size_t width = array.elements() / rows;
    checkSize(part.channels.size() + width, rows);
    const bool rowsComeFirst = array.size.front() == rows;
    array.size.erase(rowsComeFirst ? array.size.begin() : array.size.end() - 1);
    for (std::size_t column = 0; column < width; ++column) {
      ChannelBuilder builder(describe(array.path, width == 1 ? "" : indexText(array.size, column)));
      builder.reserve(rows);
      for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t at = rowsComeFirst == isMatlab_ ? column * rows + row : row * width + column;
        if (array.content == Content::Numbers) {
          builder.add(array.numbers[at]);
        } else if (array.content == Content::Counts) {
          builder.add(Stamp{array.counts[at]});
        } else {
          builder.add(array.texts[at], part.lines[row]);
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

  /// The path of the struct or group that holds an array; empty at the top.
  [[nodiscard]] std::string parentOf(const std::string& path) const {
    const std::size_t at = path.rfind(isMatlab_ ? '.' : '/');
    return at == std::string::npos ? "" : path.substr(0, at);
  }

  [[nodiscard]] std::string leafOf(const std::string& path) const {
    return path.substr(path.rfind(isMatlab_ ? '.' : '/') + 1);
  }

  /// "(3)" or "[0][2]", for an element by its place in memory.
  [[nodiscard]] std::string indexText(const std::vector<std::size_t>& size, std::size_t place) const {
    std::string text = isMatlab_ ? fmt::format("({})", place + 1) : "";
    for (auto length = size.rbegin(); !isMatlab_ && length != size.rend(); place /= *length++) {
      text.insert(0, fmt::format("[{}]", place % *length));
    }
    return text;
  }

  /// Whether the array is a vector with the name of a time. `tout` is Simulink's. A capital T may be
  /// anything.
  [[nodiscard]] bool isClock(const Array& array) const {
    const RecordedChannel channel = channelHeaded(leafOf(array.path));
    const bool rises = std::ranges::is_sorted(array.numbers) &&
                       (array.numbers.empty() || array.numbers.front() < array.numbers.back());
    return array.size.size() == 1 && (channel.name == "tout" || (isNumberedTime(channel.name) && rises) ||
                                      detectTimeChannel({.channels = {channel}}) != nullptr);
  }

  /// What a clock's name has beyond the word: "2" for "t2", "_slow" for "time_slow".
  [[nodiscard]] std::string tagOf(const std::string& path) const {
    const std::string leaf = leafOf(path);
    if (isNumberedTime(leaf)) {
      return leaf.substr(1);
    }
    constexpr std::string_view word = "time";
    return lowerCase(leaf).starts_with(word) ? leaf.substr(word.size()) : "";
  }

  /// An array called "T" is no clock if the file has another clock of its length.
  void dropCapitalTs() {
    std::set<std::size_t> lengths;
    for (const auto& [clockScope, paths] : clocks_) {
      if (std::any_of(paths.begin(), paths.end(),
                      [&](const std::string& path) { return leafOf(path) != "T"; })) {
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
    std::string unit = textAt({"units." + path, parent + ".units." + leaf, "units." + name, path + "/units",
                               path + "/unit", path + "/Units", path + "/Unit"});
    // A struct for each signal, as Simulink and dSPACE write.
    if (isMatlab_ && (leaf == "values" || lowerCase(leaf) == "data")) {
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
            .aliases = {leaf + column},
            .isUnitImplied = unit.empty() && heading.isUnitImplied};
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

  bool isMatlab_;
  std::size_t longest_ = 0;  ///< Of all dimensions.
  std::map<std::string, std::string> texts_;
  std::map<ClockScope, std::vector<std::string>> clocks_;  ///< The clocks' paths.
  std::string commonPrefix_;  ///< Left out of the names, if one struct holds all the signals.
  std::map<std::tuple<std::string, std::size_t, std::string>, std::size_t> indices_;
  std::vector<Recording> parts_;
};

/// Makes the named channels their parts' clocks.
void takeStatedClocks(Recording& recording, const std::vector<std::string>& clocks) {
  for (const std::string& name : clocks) {
    const RecordedChannel& channel = *locateErrors("clocks", [&] { return &findChannel(recording, name); });
    const Recording& owner = partWith(recording, channel);
    Recording& part = recording.parts.empty() ? recording : recording.parts[&owner - recording.parts.data()];
    part.clock = &channel - part.channels.data();
  }
}

}  // namespace

Recording recordingOfArrays(std::vector<Array> arrays, const ArrayFormat& format, const TableLayout& stated,
                            Warnings warnings) {
  constexpr std::size_t maxRemarks = 10;
  PartBuilder builder(arrays, format.notation);
  std::vector<Setting> settings;
  for (Array& array : arrays) {
    const bool isSetting = builder.isSetting(array);
    if (isSetting) {
      builder.addSettings(array, settings);
    }
    // MATLAB's users also keep a short reference beside a log, and give it a rate.
    if (builder.isSignal(array) && (!isSetting || format.notation == Notation::Matlab)) {
      builder.add(std::move(array));
    } else if (array.content == Content::Unread && warnings.size() < maxRemarks) {
      warnings.push_back(
          Finding::note("left-out", "",
                        fmt::format("{} is left out: it {}", array.path.empty() ? "the content" : array.path,
                                    join(array.texts))));
    }
  }
  std::vector<Recording> parts = builder.finish();
  if (parts.empty()) {
    throw InputError(fmt::format("is {} with no array of samples{}", format.name,
                                 warnings.empty() ? "" : ": " + join(warnings, "; ")));
  }
  std::optional<bool> splitSeconds = stated.splitSeconds;
  for (Recording& part : parts) {
    nameElements(part, settings);
    if (splitSeconds != false && joinSecondsAndFractions(part)) {
      splitSeconds = true;
    }
  }
  alignParts(parts);
  Recording recording = joinParts(std::move(parts), std::move(warnings));
  recording.settings = std::move(settings);
  takeStatedClocks(recording, stated.clocks);
  recording.layouts[""].splitSeconds = splitSeconds;
  std::vector<std::string>& clocks = recording.layouts[""].clocks;
  for (const Recording* part : partsOf(recording)) {
    if (part->clock && clocks.size() < maxSettingLength) {
      clocks.push_back(uniqueNameOf(recording, part->channels[part->clock.value_or(0)]));
    }
  }
  return recording;
}

}  // namespace twinbench

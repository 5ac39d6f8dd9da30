#include "storage/recording/ros/bag_topics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/base/text.h"
#include "core/base/units.h"
#include "storage/file/text_encoding.h"
#include "storage/file/unpacking.h"
#include "storage/recording/channel_builder.h"
#include "storage/recording/headings.h"
#include "storage/recording/ros/cdr_decoder.h"
#include "storage/recording/signals/element_names.h"
#include "storage/recording/signals/parts.h"
#include "storage/recording/signals/table_clocks.h"
#include "storage/recording/text/json_reader.h"
#include "storage/recording/text/json_table.h"

namespace twinbench::ros {
namespace {

constexpr std::size_t maxTopics = 2000;
constexpr std::size_t maxChannels = 2000;  // In one topic.
constexpr std::size_t maxDefinitionBytes = 1'000'000;
constexpr std::size_t maxTopicNameBytes = 256;

std::vector<CdrDecoder> decodersFor(const TopicInfo& info) {
  if (info.encoding != "cdr" && info.encoding != "ros1") {
    throw InputError("its messages are encoded as " + inQuotes(info.encoding) +
                     ", and not as cdr, ros1 or json");
  }
  const std::string type = shortTypeName(info.type);
  const bool isIdl = info.definitionEncoding == "ros2idl";
  std::vector<Types> layouts;
  if (info.definition && !info.definition->empty() && (isIdl || info.definitionEncoding.ends_with("msg"))) {
    if (info.definition->size() > maxDefinitionBytes) {
      throw InputError("its definition is longer than 1 MB, which is the maximum");
    }
    addBuiltInTypes(
        layouts.emplace_back(isIdl ? parseIdl(*info.definition) : parseMessages(type, *info.definition)));
  } else if (layouts = builtInLayouts(type); layouts.empty()) {
    throw InputError("the bag holds no definition of " + inQuotes(info.type) +
                     ". Record as MCAP, which holds them");
  }
  std::vector<CdrDecoder> decoders;
  decoders.reserve(layouts.size());
  for (const Types& types : layouts) {
    decoders.emplace_back(types, type, info.encoding == "cdr" ? Encoding::Cdr : Encoding::Ros1);
  }
  return decoders;
}

void warnOfChangingIds(const Recording& part, Warnings& warnings) {
  for (const RecordedChannel& channel : part.channels) {
    const auto differ = [](double a, double b) { return a < b || a > b; };
    if ((channel.name.ends_with("/id") || channel.name.ends_with("/motor_id")) &&
        std::adjacent_find(channel.values.begin(), channel.values.end(), differ) != channel.values.end()) {
      warnings.push_back(Finding::warning(
          "mixed-devices", channel.name,
          channel.name + " changes between messages, so the channels beside it may mix several devices"));
      return;
    }
  }
}

void sortByLogTime(Recording& part) {
  const RecordedChannel& clock = part.channels.front();
  const std::vector<double>& times = clock.sinceFirst.empty() ? clock.values : clock.sinceFirst;
  std::vector<std::size_t> rows(part.rows());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return times[row]; });
  keepRows(part, rows);
}

}  // namespace

class BagTopics::Topic final : public ValueSink {
 public:
  explicit Topic(TopicInfo info) : info_(std::move(info)) {}

  [[nodiscard]] std::size_t cells() const { return (columns_.size() + 1) * lines_.size(); }

  void add(std::int64_t time, std::string_view message, std::size_t chunk) {
    if (messages_++ == 0 && !isJson()) {
      prepare();
    }
    if (!fault_.empty()) {
      return;
    }
    constexpr std::int64_t year2001 = 1'000'000'000;  // s since 1970. No simulation's clock gets so far.
    wallClock_ = time / nanosecondsPerSecond > year2001;
    next_ = 0;
    if (!(isJson() ? decodeJson(message) : decodeBinary(message))) {
      firstUnfit_ = firstUnfit_ == 0 ? messages_ : firstUnfit_;
      return;
    }
    if (!lines_.empty() && time < last_) {
      (chunk == lastChunk_ ? stepsBackInChunk_ : stepsBackAtChunk_) = true;
    }
    last_ = time;
    lastChunk_ = chunk;
    lines_.push_back(messages_);
    clock_.add(Stamp{time / nanosecondsPerSecond,
                     static_cast<double>(time % nanosecondsPerSecond) / nanosecondsPerSecond});
    first_ = lines_.size() == 1 ? time : std::min(first_, time);
    if (!fault_.empty()) {
      columns_.clear();
    }
  }

  void number(const std::string& path, const std::string& unit, double value) override {
    put(prefix_.empty() ? path : prefix_ + path, unit, value);
  }

  void stamp(const std::string& path, const std::string& unit, const Stamp& value) override {
    const bool neverSet = wallClock_ && value.rounded() == 0 && path.ends_with("header/stamp");
    if (neverSet) {
      number(path, unit, std::nan(""));
    } else {
      put(prefix_ + path, unit, value);
    }
  }

  void longArray(const std::string& path) override {
    if (longArray_.empty()) {
      longArray_ = path;
    }
  }

  /// Nothing if it has no numbers. `start` is the bag's, in ns.
  std::optional<Recording> finish(std::int64_t start, Warnings& warnings) {
    const std::string name = printableName(info_.name.substr(0, maxTopicNameBytes));
    report(name, warnings);
    if (columns_.empty() || !fault_.empty()) {
      return std::nullopt;
    }
    Recording part{.name = name, .clock = 0, .rowWord = "message"};
    const double lead = static_cast<double>(first_ - start) / nanosecondsPerSecond;
    part.channels.push_back(clock_.finish());
    for (ChannelBuilder& column : columns_) {
      column.padTo(lines_.size());
      RecordedChannel& channel = part.channels.emplace_back(column.finish());
      channel.name.erase(0, onlyPrefix_.size());  // One sender's name tells nothing apart.
    }
    part.lines = std::move(lines_);
    if (isJson()) {
      nameElements(part, {});
      joinSecondsAndFractions(part);
      part.warnings.clear();  // That is how JSON messages have their stamps.
    }
    // A simulation's clock that restarts does so within a chunk.
    if (stepsBackAtChunk_ && (wallClock_ || !stepsBackInChunk_)) {
      sortByLogTime(part);
    }
    for (RecordedChannel& channel : part.channels) {
      for (std::string& alias : channel.aliases) {
        alias.insert(0, name);
      }
      channel.aliases.push_back(channel.name.substr(std::min<std::size_t>(1, channel.name.size())));
      channel.heading.clear();
      if (const Heading heading = parseHeading(channel.name); channel.unit.empty() && !heading.unit.empty()) {
        channel.unit = printableName(heading.unit);
        channel.isUnitImplied = true;
      }
      channel.name = name + printableName(channel.name);
      channel.lead = isUnitOfKind(channel.unit, "s") ? lead / conversionFactor(channel.unit, "s") : 0.0;
    }
    warnOfChangingIds(part, warnings);
    return part;
  }

 private:
  [[nodiscard]] bool isJson() const { return info_.encoding == "json"; }

  /// These two return false if the message does not fit.
  bool decodeBinary(std::string_view message) {
    const auto decoder =
        std::ranges::find_if(decoders_, [&](const CdrDecoder& each) { return each.fits(message); });
    if (decoder == decoders_.end()) {
      return false;
    }
    std::iter_swap(decoder, decoders_.begin());
    const std::string_view sender = decoders_.front().nameIn(message);
    prefix_ = sender.empty() ? "" : '/' + std::string(sender);
    onlyPrefix_ = lines_.empty() || onlyPrefix_ == prefix_ ? prefix_ : "";
    decoders_.front().decode(message, *this);
    return true;
  }

  bool decodeJson(std::string_view message) {
    try {
      if (!readJsonCells(withoutNonFinite(std::string(message)), messages_, cells_)) {
        return false;
      }
    } catch (const InputError& error) {
      fault_ = error.what();
      return true;
    }
    for (const auto& [path, cell] : cells_) {
      put((path.empty() || path.starts_with('[') ? "/data" : "/") + path, "", std::string_view(cell),
          messages_);
    }
    return true;
  }

  void prepare() {
    try {
      decoders_ = decodersFor(info_);
    } catch (const InputError& error) {
      fault_ = error.what();
    }
  }

  /// `value` is what ChannelBuilder::add takes.
  template <class... Value>
  void put(const std::string& path, const std::string& unit, const Value&... value) {
    // Most messages have the same numbers in the same order as the last.
    std::size_t index =
        next_ < columns_.size() && columns_[next_].channel().name == path ? next_ : indexOf(path, unit);
    for (int copy = 2; fault_.empty() && columns_[index].channel().values.size() > lines_.size(); ++copy) {
      index = indexOf(fmt::format("{} ({})", path, copy), unit);  // Two elements have one name.
    }
    if (fault_.empty()) {
      columns_[index].padTo(lines_.size());
      columns_[index].add(value...);
      next_ = index + 1;
    }
  }

  std::size_t indexOf(const std::string& path, const std::string& unit) {
    if (const auto known = indices_.find(path); known != indices_.end()) {
      return known->second;
    }
    if (columns_.size() == maxChannels || !fault_.empty()) {
      fault_ = fmt::format("it has more than {} channels, which is the maximum", maxChannels);
      return 0;
    }
    checkCells(cells());
    columns_.emplace_back(RecordedChannel{.name = path, .unit = unit});
    return indices_[path] = columns_.size() - 1;
  }

  void report(const std::string& name, Warnings& warnings) const {
    // Every bag of all topics has /rosout and /parameter_events, which hold no signals.
    if (!fault_.empty() && name != "/rosout" && name != "/parameter_events") {
      warnings.push_back(
          Finding::note("left-out", "", fmt::format("{} is left out: {}", name, printableName(fault_))));
    }
    if (firstUnfit_ > 0) {
      warnings.push_back(Finding::warning(
          "partly-read", "",
          fmt::format("message {} of {}: does not fit the definition of {}, so it is left out ({} of {})",
                      firstUnfit_, name, inQuotes(printableName(info_.type)), messages_ - lines_.size(),
                      messages_)));
    }
    if (!longArray_.empty()) {
      warnings.push_back(Finding::note("left-out", "",
                                       fmt::format("{}{} has more than {} elements, so it is left out", name,
                                                   printableName(longArray_), maxArrayLength)));
    }
  }

  TopicInfo info_;
  std::vector<CdrDecoder> decoders_;
  std::string fault_;
  std::string longArray_;
  std::uint32_t messages_ = 0;
  std::uint32_t firstUnfit_ = 0;
  std::int64_t first_ = 0;
  std::int64_t last_ = 0;
  std::size_t lastChunk_ = 0;
  bool stepsBackInChunk_ = false;
  bool stepsBackAtChunk_ = false;
  KeyedTable::Cells cells_;
  std::vector<std::uint32_t> lines_;
  ChannelBuilder clock_{{.name = "/log_time", .unit = "s"}};
  std::vector<ChannelBuilder> columns_;
  std::unordered_map<std::string, std::size_t> indices_;
  std::size_t next_ = 0;
  std::string prefix_;      ///< The present message's own name, after a slash.
  std::string onlyPrefix_;  ///< Empty unless every message has had it.
  bool wallClock_ = false;  ///< The recorder counts from 1970, so a stamp of zero is none.
};

BagTopics::BagTopics() = default;
BagTopics::~BagTopics() = default;

std::size_t BagTopics::declare(const TopicInfo& info) {
  const auto [entry, isNew] = numbers_.try_emplace({info.name, info.type}, topics_.size());
  if (isNew) {
    if (topics_.size() == maxTopics) {
      throw InputError(fmt::format("has more than {} topics, which is the maximum", maxTopics));
    }
    topics_.push_back(std::make_unique<Topic>(info));
  }
  return entry->second;
}

void BagTopics::add(std::size_t topic, std::int64_t time, std::string_view message) {
  Unpacked unpacked;
  if (isZstd(message)) {  // The recorder can compress each message by itself.
    unpacked = unpack(Packing::Zstd, message);
    countUnpacked(unpacked.bytes.size());
    message = unpacked.integrity == Integrity::Whole ? unpacked.bytes : std::string_view();
  }
  Topic& target = *topics_.at(topic);
  cells_ -= target.cells();
  target.add(std::max<std::int64_t>(time, 0), time < 0 ? std::string_view() : message, chunk_);
  checkCells(cells_ += target.cells());
  if (time >= 0) {
    start_ = std::min(start_.value_or(time), time);
  }
}

void BagTopics::countUnpacked(std::uint64_t bytes) {
  checkUnpackedSize(bytes, maxUnpackedAtOnce);
  checkUnpackedSize(unpacked_ += bytes, maxUnpackedInAll);
}

Recording BagTopics::finish() {
  std::vector<Recording> parts;
  for (const auto& topic : topics_) {
    if (auto part = topic->finish(start_.value_or(0), warnings_)) {
      parts.push_back(std::move(*part));
    }
  }
  if (parts.empty()) {
    constexpr std::size_t maxReasons = 3;
    warnings_.resize(std::min(warnings_.size(), maxReasons));
    throw InputError("is a bag with no message that holds numbers" +
                     (warnings_.empty() ? "" : ": " + join(warnings_, "; ")));
  }
  return joinParts(std::move(parts), std::move(warnings_));
}

}  // namespace twinbench::ros

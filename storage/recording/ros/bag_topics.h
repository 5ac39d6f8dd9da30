#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/recording/recording.h"

namespace twinbench::ros {

struct TopicInfo {
  std::string name;
  std::string type;
  std::string encoding;            ///< The messages' encoding.
  std::string definitionEncoding;  ///< "ros1msg", "ros2msg" or "ros2idl"; anything else for no definition.
  std::shared_ptr<const std::string> definition;
};

/// Gathers the messages of a bag's files, in whichever storage, into a part for each topic. Each function
/// throws InputError past a limit.
class BagTopics {
 public:
  BagTopics();
  ~BagTopics();
  BagTopics(const BagTopics&) = delete;
  BagTopics& operator=(const BagTopics&) = delete;

  /// The number for `add`. A topic that an earlier file or publisher had keeps its number.
  std::size_t declare(const TopicInfo& info);

  /// `time` is when the recorder got it, in ns.
  void add(std::size_t topic, std::int64_t time, std::string_view message);

  /// Says that the next messages lie in another chunk or file. Chunks may be in any order.
  void beginChunk() { ++chunk_; }

  /// Counts towards the limit on all that the bag unpacks to.
  void countUnpacked(std::uint64_t bytes);

  void warn(std::string damage) {
    warnings_.push_back(Finding::warning("partly-read", "", std::move(damage)));
  }

  /// Throws InputError if no topic has numbers.
  Recording finish();

 private:
  class Topic;

  std::vector<std::unique_ptr<Topic>> topics_;
  std::map<std::pair<std::string, std::string>, std::size_t> numbers_;
  std::optional<std::int64_t> start_;
  std::size_t cells_ = 0;
  std::size_t chunk_ = 0;
  std::uint64_t unpacked_ = 0;
  Warnings warnings_;
};

}  // namespace twinbench::ros

#pragma once

// The MCAP container, after the specification at mcap.dev.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "storage/file/files.h"

namespace twinbench::ros {

inline constexpr std::string_view mcapMagic = "\x89MCAP0\r\n";

enum class Opcode : std::uint8_t {
  Header = 1,
  Footer,
  Schema,
  Channel,
  Message,
  Chunk,
  MessageIndex,
  ChunkIndex,
  Statistics = 0x0B,
  SummaryOffset = 0x0E,
  DataEnd,
};

/// Writes ROS 2 messages in zstd chunks, with the indexes and the summary that players seek by.
class McapFile {
 public:
  explicit McapFile(WriteText write);

  /// Returns the topic's number. `definition` is the text of .msg files.
  std::uint16_t addTopic(const std::string& name, const std::string& type, const std::string& definition);

  /// `time` is in ns, and never decreases.
  void addMessage(std::uint16_t topic, std::uint64_t time, std::string_view message);

  void finish();

 private:
  void put(std::string_view bytes);
  void endChunk();
  [[nodiscard]] std::string statistics() const;

  WriteText write_;
  std::uint64_t written_ = 0;
  std::string schemas_;
  std::string channels_;
  std::string chunkIndexes_;
  std::vector<std::uint64_t> counts_;  ///< The number of messages in each topic.
  std::uint32_t chunks_ = 0;
  std::uint64_t first_ = 0;
  std::uint64_t last_ = 0;

  std::string chunk_;
  std::uint64_t chunkFirst_ = 0;
  std::map<std::uint16_t, std::string> messageIndexes_;
};

}  // namespace twinbench::ros

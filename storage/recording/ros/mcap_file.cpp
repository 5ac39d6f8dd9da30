#include "storage/recording/ros/mcap_file.h"

#include <numeric>

#include "storage/file/byte_cursor.h"
#include "storage/file/unpacking.h"

namespace twinbench::ros {
namespace {

constexpr std::size_t chunkSize = 1 << 20;

/// Numbers as they are, and texts after their length.
template <class... Fields>
std::string packed(const Fields&... fields) {
  std::string bytes;
  const auto append = [&]<class Field>(const Field& field) {
    if constexpr (std::is_convertible_v<Field, std::string_view>) {
      appendCounted(bytes, field);
    } else {
      appendNumber(bytes, field);
    }
  };
  (append(fields), ...);
  return bytes;
}

std::string record(Opcode opcode, const std::string& content) {
  return packed(opcode, std::uint64_t{content.size()}) + content;
}

}  // namespace

McapFile::McapFile(WriteText write) : write_(std::move(write)) {
  put(mcapMagic);
  put(record(Opcode::Header, packed("ros2", "Twinbench")));
}

std::uint16_t McapFile::addTopic(const std::string& name, const std::string& type,
                                 const std::string& definition) {
  counts_.push_back(0);
  const auto number = static_cast<std::uint16_t>(counts_.size());
  const std::string schema = record(Opcode::Schema, packed(number, type, "ros2msg", definition));
  const std::string channel =
      record(Opcode::Channel, packed(number, number, name, "cdr", packed("offered_qos_profiles", "")));
  put(schema + channel);
  schemas_ += schema;
  channels_ += channel;
  return number;
}

void McapFile::addMessage(std::uint16_t topic, std::uint64_t time, std::string_view message) {
  if (chunk_.empty()) {
    chunkFirst_ = time;
  }
  if (chunks_ == 0) {
    first_ = chunkFirst_;
  }
  last_ = time;
  messageIndexes_[topic] += packed(time, std::uint64_t{chunk_.size()});
  const auto sequence = static_cast<std::uint32_t>(counts_.at(topic - 1)++);
  chunk_ += record(Opcode::Message, packed(topic, sequence, time, time).append(message));
  if (chunk_.size() >= chunkSize) {
    endChunk();
  }
}

void McapFile::put(std::string_view bytes) {
  write_(bytes);
  written_ += bytes.size();
}

void McapFile::endChunk() {
  const std::string compressed = packZstd(chunk_);
  const std::uint64_t size = chunk_.size();
  const std::uint64_t compressedSize = compressed.size();
  const std::uint64_t start = written_;
  put(record(Opcode::Chunk,
             packed(chunkFirst_, last_, size, crc32Of(chunk_), "zstd", compressedSize) + compressed));
  const std::uint64_t end = written_;
  std::string offsets;
  for (const auto& [topic, entries] : messageIndexes_) {
    offsets += packed(topic, written_);
    put(record(Opcode::MessageIndex, packed(topic, entries)));
  }
  chunkIndexes_ += record(Opcode::ChunkIndex, packed(chunkFirst_, last_, start, end - start, offsets,
                                                     written_ - end, "zstd", compressedSize, size));
  ++chunks_;
  chunk_.clear();
  messageIndexes_.clear();
}

std::string McapFile::statistics() const {
  std::string counts;
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    counts += packed(static_cast<std::uint16_t>(i + 1), counts_[i]);
  }
  const std::uint32_t none = 0;  // Attachments and metadata.
  return record(Opcode::Statistics,
                packed(std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0}),
                       static_cast<std::uint16_t>(counts_.size()), static_cast<std::uint32_t>(counts_.size()),
                       none, none, chunks_, first_, last_, counts));
}

void McapFile::finish() {
  if (!chunk_.empty()) {
    endChunk();
  }
  const std::uint32_t noChecksum = 0;
  put(record(Opcode::DataEnd, packed(noChecksum)));
  const std::uint64_t summary = written_;
  std::string offsets;
  for (const std::string& group : {schemas_, channels_, statistics(), chunkIndexes_}) {
    if (!group.empty()) {
      offsets += record(Opcode::SummaryOffset, packed(group.front(), written_, std::uint64_t{group.size()}));
      put(group);
    }
  }
  put(offsets + record(Opcode::Footer, packed(summary, written_, noChecksum)));
  put(mcapMagic);
}

}  // namespace twinbench::ros

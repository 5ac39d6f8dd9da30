#include <fmt/core.h>

#include <map>

#include "core/base/text.h"
#include "storage/file/byte_cursor.h"
#include "storage/file/text_encoding.h"
#include "storage/file/unpacking.h"
#include "storage/recording/ros/bag_storage.h"
#include "storage/recording/ros/mcap_file.h"

namespace twinbench::ros {
namespace {

struct Record {
  Opcode opcode = Opcode::Header;
  std::string_view content;
  bool whole = true;
  std::size_t position = 0;
};

/// Visits the records up to the footer, and returns whether it came to that. The last may be cut short.
template <class Visit>
bool forEachRecord(std::string_view bytes, const Visit& visit) {
  constexpr std::size_t prefix = 9;  // Bytes: the opcode and a 64-bit length.
  for (ByteCursor cursor(bytes); cursor.rest().size() >= prefix;) {
    const std::size_t position = cursor.position();
    const auto opcode = cursor.read<Opcode>();
    const auto size = cursor.read<std::uint64_t>();
    if (opcode == Opcode::Footer || opcode == Opcode{0}) {
      return opcode == Opcode::Footer;
    }
    const std::string_view content = cursor.takeUpTo(size);
    visit(Record{opcode, content, content.size() == size, position});
  }
  return false;
}

struct Chunk {
  std::uint64_t size = 0;
  std::uint32_t checksum = 0;
  std::string_view compression;
  std::string_view records;

  explicit Chunk(std::string_view content) {
    ByteCursor cursor(content);
    cursor.take(2 * sizeof(std::uint64_t));  // Its first and last time.
    size = cursor.read<std::uint64_t>();
    checksum = cursor.read<std::uint32_t>();
    compression = cursor.readCounted();
    records = cursor.takeUpTo(cursor.read<std::uint64_t>());
  }
};

class McapReader {
 public:
  McapReader(const std::string& place, BagTopics& topics) : place_(place), topics_(topics) {}

  void read(std::string_view bytes, const ReadProgress& progress) {
    bytes.remove_prefix(mcapMagic.size());
    // The summary repeats the topics, which saves the messages that follow a damaged chunk.
    const bool finished =
        forEachRecord(bytes, [&](const Record& record) { attempt(record, &McapReader::survey); });
    damaged_ = 0;
    ProgressMeter meter(progress, bytes.size());
    forEachRecord(bytes, [&](const Record& record) {
      meter.reach(record.position);
      attempt(record, record.opcode == Opcode::Chunk ? &McapReader::readChunk : &McapReader::readRecord);
    });
    if (damaged_ > 0) {
      topics_.warn(
          fmt::format("{}byte {}: a record or chunk is damaged, so its messages are left out ({} in all)",
                      place_, firstDamaged_ + mcapMagic.size(), damaged_));
    }
    if (!finished) {
      topics_.warn(
          place_ +
          "the file ends before its footer, as when a recorder is killed, so only its start was read");
    }
  }

 private:
  void attempt(const Record& record, void (McapReader::*action)(const Record&)) {
    try {
      (this->*action)(record);
    } catch (const DamagedData&) {
      if (record.whole && damaged_++ == 0) {
        firstDamaged_ = record.position;
      }
    }
  }

  void survey(const Record& record) {
    if (record.opcode == Opcode::Chunk && record.whole) {
      topics_.countUnpacked(Chunk(record.content).size);
    } else if (record.opcode != Opcode::Message) {
      readRecord(record);
    }
  }

  void readChunk(const Record& record) {
    const Chunk chunk(record.content);
    topics_.beginChunk();
    Unpacked unpacked;
    std::string_view records = chunk.records;
    if (chunk.compression == "zstd" || chunk.compression == "lz4") {
      unpacked = unpack(chunk.compression == "zstd" ? Packing::Zstd : Packing::Lz4, records,
                        std::min(chunk.size, maxUnpackedAtOnce));
      records = unpacked.bytes;
    } else if (!chunk.compression.empty()) {
      throw InputError(fmt::format("{}has a chunk compressed as {}, and not as zstd or lz4", place_,
                                   inQuotes(printableName(chunk.compression))));
    }
    if (unpacked.integrity == Integrity::Damaged ||
        (record.whole &&
         (records.size() != chunk.size || (chunk.checksum != 0 && crc32Of(records) != chunk.checksum)))) {
      throw DamagedData();
    }
    std::size_t end = 0;
    forEachRecord(records, [&](const Record& inner) {
      attempt({inner.opcode, inner.content, inner.whole, record.position}, &McapReader::readRecord);
      if (inner.whole) {
        end = static_cast<std::size_t>(inner.content.end() - records.begin());
      }
    });
    if (end != records.size()) {
      throw DamagedData();
    }
  }

  void readRecord(const Record& record) {
    if (!record.whole || record.opcode < Opcode::Schema || record.opcode > Opcode::Message) {
      return;
    }
    ByteCursor cursor(record.content);
    const auto id = cursor.read<std::uint16_t>();
    if (record.opcode == Opcode::Message) {
      const auto topic = channels_.find(id);
      if (topic == channels_.end()) {
        throw DamagedData();
      }
      cursor.read<std::uint32_t>();  // Its sequence number.
      const auto time = cursor.read<std::int64_t>();
      cursor.read<std::int64_t>();  // When it was published, if the recorder knew.
      topics_.add(topic->second, time, cursor.rest());
    } else if (record.opcode == Opcode::Channel) {
      readChannel(id, cursor);
    } else if (id != 0 && !schemas_.contains(id)) {
      TopicInfo schema{.type = std::string(cursor.readCounted())};
      schema.definitionEncoding = cursor.readCounted();
      schema.definition = std::make_shared<const std::string>(cursor.readCounted());
      schemas_[id] = std::move(schema);
    }
  }

  void readChannel(std::uint16_t id, ByteCursor& cursor) {
    const auto schema = cursor.read<std::uint16_t>();
    if (schema != 0 && !schemas_.contains(schema)) {
      throw DamagedData();
    }
    TopicInfo info = schemas_[schema];
    info.name = cursor.readCounted();
    info.encoding = cursor.readCounted();
    channels_[id] = topics_.declare(info);
  }

  const std::string& place_;
  BagTopics& topics_;
  std::map<std::uint16_t, TopicInfo> schemas_;
  std::map<std::uint16_t, std::size_t> channels_;
  std::size_t damaged_ = 0;
  std::size_t firstDamaged_ = 0;
};

}  // namespace

void readMcap(std::string_view bytes, const std::string& place, BagTopics& topics,
              const ReadProgress& progress) {
  McapReader(place, topics).read(bytes, progress);
}

}  // namespace twinbench::ros

// A ROS 1 bag of version 2.0 is a row of records, each a header of fields and some data. Its messages are
// read in the file's order, with no use of the index, so the bag of a recorder that was killed reads too.

#include <fmt/core.h>

#include <map>

#include "core/base/text.h"
#include "storage/file/byte_cursor.h"
#include "storage/file/text_encoding.h"
#include "storage/file/unpacking.h"
#include "storage/recording/ros/bag_storage.h"
#include "storage/recording/ros/message_types.h"

namespace twinbench::ros {
namespace {

enum class Operation : std::uint8_t { Message = 2, BagHeader = 3, Chunk = 5, Connection = 7 };

/// A header's fields are "name=value", each after its length. Throws DamagedData if it has no such field.
std::string_view fieldIn(std::string_view header, std::string_view name) {
  for (ByteCursor cursor(header);;) {
    if (const std::string_view field = cursor.readCounted();
        field.substr(0, field.find('=')) == name && field != name) {
      return field.substr(name.size() + 1);
    }
  }
}

template <class Number>
Number numberIn(std::string_view header, std::string_view name) {
  return ByteCursor(fieldIn(header, name)).read<Number>();
}

class Ros1Reader {
 public:
  Ros1Reader(const std::string& place, BagTopics& topics) : place_(place), topics_(topics) {}

  void read(std::string_view bytes, const ReadProgress& progress) {
    ProgressMeter meter(progress, bytes.size());
    ByteCursor cursor(bytes);
    cursor.take(ros1Magic.size());
    std::size_t damaged = 0;
    std::size_t firstDamaged = 0;
    while (!cursor.rest().empty()) {
      const std::size_t position = cursor.position();
      meter.reach(position);
      try {
        readOuterRecord(cursor);
      } catch (const DamagedData&) {
        firstDamaged = damaged++ == 0 ? position : firstDamaged;
      }
    }
    if (damaged == 0 && (index_ == 0 || index_ >= bytes.size())) {
      topics_.warn(
          place_ +
          "the file is cut short before its index, as when a recorder is killed, so only its start was read");
    }
    if (damaged > 0) {
      topics_.warn(fmt::format(
          "{}byte {}: a record or chunk is cut short or damaged, so some messages are left out ({} in all)",
          place_, firstDamaged, damaged));
    }
  }

 private:
  /// Always moves the cursor on.
  void readOuterRecord(ByteCursor& cursor) {
    const auto takeCounted = [&] {
      const std::string_view length = cursor.takeUpTo(sizeof(std::uint32_t));
      const auto size = ByteCursor(length).read<std::uint32_t>();
      return std::pair(cursor.takeUpTo(size), size);
    };
    const std::string_view header = takeCounted().first;
    const auto [data, size] = takeCounted();
    if (numberIn<Operation>(header, "op") == Operation::Chunk) {
      // One that was never closed has no size yet, and runs to the file's end.
      readChunk(header, size == 0 ? cursor.takeUpTo(cursor.rest().size()) : data);
    } else if (data.size() == size) {
      readRecord(header, data);
    }
    if (data.size() < size) {
      throw DamagedData();
    }
  }

  void readChunk(std::string_view header, std::string_view records) {
    const std::string_view compression = fieldIn(header, "compression");
    Unpacked unpacked;
    if (compression == "bz2" || compression == "lz4") {
      unpacked = unpack(compression == "bz2" ? Packing::Bzip2 : Packing::Lz4, records);
      topics_.countUnpacked(unpacked.bytes.size());
      records = unpacked.integrity == Integrity::Damaged ? std::string_view() : unpacked.bytes;
    } else if (compression != "none") {
      throw InputError(fmt::format("{}has a chunk compressed as {}, and not as bz2 or lz4", place_,
                                   inQuotes(printableName(compression))));
    }
    topics_.beginChunk();
    for (ByteCursor cursor(records); !cursor.rest().empty();) {
      const std::string_view inner = cursor.readCounted();
      readRecord(inner, cursor.readCounted());
    }
    if (unpacked.integrity != Integrity::Whole) {
      throw DamagedData();
    }
  }

  void readRecord(std::string_view header, std::string_view data) {
    const auto operation = numberIn<Operation>(header, "op");
    if (operation == Operation::BagHeader) {
      index_ = numberIn<std::uint64_t>(header, "index_pos");
    } else if (operation == Operation::Connection) {
      connections_[numberIn<std::uint32_t>(header, "conn")] = topics_.declare(
          {.name = std::string(fieldIn(header, "topic")),
           .type = std::string(fieldIn(data, "type")),
           .encoding = "ros1",
           .definitionEncoding = "ros1msg",
           .definition = std::make_shared<const std::string>(fieldIn(data, "message_definition"))});
    } else if (operation == Operation::Message) {
      const auto topic = connections_.find(numberIn<std::uint32_t>(header, "conn"));
      if (topic == connections_.end()) {
        throw DamagedData();
      }
      ByteCursor time(fieldIn(header, "time"));
      const std::int64_t seconds = time.read<std::uint32_t>();
      topics_.add(topic->second, seconds * nanosecondsPerSecond + time.read<std::uint32_t>(), data);
    }
  }

  const std::string& place_;
  BagTopics& topics_;
  std::map<std::uint32_t, std::size_t> connections_;
  std::uint64_t index_ = 0;  ///< Where it starts; 0 until the recorder has written it.
};

}  // namespace

void readRos1Bag(std::string_view bytes, const std::string& place, BagTopics& topics,
                 const ReadProgress& progress) {
  Ros1Reader(place, topics).read(bytes, progress);
}

}  // namespace twinbench::ros

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "storage/recording/clock_text.h"
#include "storage/recording/ros/message_types.h"

namespace twinbench::ros {

/// A longer array is an image, a scan or a plan, and not a set of signals.
inline constexpr std::size_t maxArrayLength = 256;

/// Takes the numbers of one message. A `path` is such as "/elbow/position" or "/data[2]".
class ValueSink {
 public:
  virtual ~ValueSink() = default;
  virtual void number(const std::string& path, const std::string& unit, double value) = 0;
  /// A time or a 64-bit count, with all its digits.
  virtual void stamp(const std::string& path, const std::string& unit, const Stamp& value) = 0;
  virtual void longArray(const std::string& path) = 0;
};

enum class Encoding {
  Cdr,   ///< ROS 2's: OMG's Common Data Representation, version 1, in either byte order.
  Ros1,  ///< As little-endian CDR, but with no header and no padding.
};

/// Reads messages of one type.
class CdrDecoder {
 public:
  /// Throws InputError if a type that is needed is missing.
  CdrDecoder(const Types& types, const std::string& root, Encoding encoding = Encoding::Cdr);

  /// Whether `message` is a whole one of this type, and nothing more.
  [[nodiscard]] bool fits(std::string_view message) const;

  /// The message's own name; empty unless it has a field for one. The message must fit.
  [[nodiscard]] std::string_view nameIn(std::string_view message) const;
  /// The message must fit.
  void decode(std::string_view message, ValueSink& sink) const;

 private:
  class Reader;
  class Walker;

  struct Member : Field {
    std::size_t layout = 0;  ///< For a nested message: an index into `layouts_`.
  };
  struct Layout {
    std::string type;
    std::vector<Member> members;
  };

  bool isCdr_;
  std::vector<Layout> layouts_;  ///< The root's comes first.
};

}  // namespace twinbench::ros

#pragma once

// The definitions of ROS 2 messages. Each function throws InputError.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::ros {

inline constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;

enum class Kind {
  Bool,
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Float32,
  Float64,
  String,
  WideString,
  Message
};

enum class Shape { Single, Fixed, Sequence };

struct Field {
  std::string name;
  Kind kind = Kind::Message;
  std::string type;  ///< For a nested message: "package/Name".
  Shape shape = Shape::Single;
  std::size_t length = 1;  ///< For a fixed array.
  std::string unit;
  bool isByte = false;  ///< ROS 1 takes a `byte` as signed.
};

/// By "package/Name".
using Types = std::map<std::string, std::vector<Field>>;

/// "sensor_msgs/Imu" for "sensor_msgs/msg/Imu".
std::string shortTypeName(std::string_view name);

/// The kind of a type as a .msg file or IDL names it; `Message` for any but a primitive.
Kind kindNamed(std::string_view name);

/// The length of a fixed array, which is at least 1.
std::size_t arrayLength(std::string_view digits);

/// The .msg text of `type`, followed by those of the types in it, as bags hold them.
Types parseMessages(std::string_view type, std::string_view text);

Types parseIdl(std::string_view text);

/// The built-in types, once for each known layout of `type`; none if it has none.
std::vector<Types> builtInLayouts(const std::string& type);

/// Adds the built-in types that `types` lacks.
void addBuiltInTypes(Types& types);

}  // namespace twinbench::ros

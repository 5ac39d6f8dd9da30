#include "storage/recording/ros/cdr_decoder.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/base/text.h"
#include "storage/file/byte_cursor.h"
#include "storage/recording/signals/element_names.h"

namespace twinbench::ros {
namespace {

constexpr std::size_t headerSize = 4;
constexpr int maxNestingDepth = 32;
constexpr std::size_t maxNameBytes = 200;

/// In bytes; 0 for what has no fixed size.
std::size_t sizeOf(Kind kind) {
  constexpr std::array<std::size_t, 14> sizes{1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return sizes.at(static_cast<std::size_t>(kind));
}

/// Whether the field lists the names of the elements of the arrays that follow it.
bool listsNames(const Field& field) {
  return field.kind == Kind::String && field.shape != Shape::Single && isListOfNames(field.name);
}

/// Whether the field is the name of the message that holds it.
bool isOwnName(const Field& field) {
  return field.kind == Kind::String && field.shape == Shape::Single &&
         (field.name == "name" || field.name == "child_frame_id" || field.name == "joint_name");
}

}  // namespace

/// Moves through a message. Each function throws DamagedData if the message ends too soon.
class CdrDecoder::Reader {
 public:
  Reader(const CdrDecoder& decoder, std::string_view message)
      : layouts_(&decoder.layouts_),
        isCdr_(decoder.isCdr_),
        cursor_(message.substr(isCdr_ ? headerSize : 0),
                !isCdr_ || message[1] == 1 ? std::endian::little : std::endian::big),
        messagesLeft_(maxNestingDepth * (message.size() + maxArrayLength)) {}

  [[nodiscard]] std::string_view rest() const { return cursor_.rest(); }
  [[nodiscard]] const Layout& layoutOf(const Member& member) const { return (*layouts_)[member.layout]; }

  template <class Number>
  Number read() {
    align(sizeof(Number));
    return cursor_.read<Number>();
  }

  std::string_view readString() {
    const std::string_view text = cursor_.take(read<std::uint32_t>());
    return text.substr(0, std::min(text.find('\0'), maxNameBytes));
  }

  std::size_t readCount(const Member& member) {
    return member.shape == Shape::Sequence ? read<std::uint32_t>() : member.length;
  }

  void skipElements(const Member& member, std::size_t count, int depth = 0) {
    if (const std::size_t size = sizeOf(member.kind); size > 0) {
      align(count > 0 ? size : 1);
      cursor_.take(count * size);
      return;
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (member.kind == Kind::Message) {
        skipMessage(layoutOf(member), depth + 1);
      } else {
        const std::size_t letters = read<std::uint32_t>();
        cursor_.take(letters * (member.kind == Kind::WideString ? 4 : 1));
      }
    }
  }

  void skipMessage(const Layout& layout, int depth) {
    if (depth > maxNestingDepth || messagesLeft_-- == 0) {
      throw DamagedData();
    }
    if (layout.members.empty() && isCdr_) {
      cursor_.take(1);  // ROS 2 gives an empty message one byte.
    }
    for (const Member& member : layout.members) {
      skipElements(member, readCount(member), depth);
    }
  }

  /// The name of the message that comes next; empty if it has none.
  [[nodiscard]] std::string_view nameAhead(const Layout& layout) const {
    const auto name = std::find_if(layout.members.begin(), layout.members.end(), isOwnName);
    if (name == layout.members.end()) {
      return {};
    }
    Reader ahead = *this;
    for (auto member = layout.members.begin(); member != name; ++member) {
      ahead.skipElements(*member, ahead.readCount(*member));
    }
    return ahead.readString();
  }

 private:
  void align(std::size_t size) { cursor_.take(isCdr_ ? (size - cursor_.position() % size) % size : 0); }

  const std::vector<Layout>* layouts_;
  bool isCdr_;
  ByteCursor cursor_;
  std::size_t messagesLeft_;  ///< Bounds the work, since ROS 1's empty messages take no byte.
};

/// Names each number. An element goes by its name where the message has one, since their order may change
/// from one message to the next.
class CdrDecoder::Walker {
 public:
  Walker(const Reader& reader, ValueSink& sink) : reader_(reader), sink_(sink) {}

  /// The names of elements, and the place in the path where such a name goes.
  struct Names {
    std::vector<std::string_view> words;
    std::size_t at = 0;
  };

  void walkMessage(const Layout& layout, const Names& outer) {
    if (layout.members.empty()) {
      reader_.skipMessage(layout, 0);
    }
    Names own{.at = path_.size()};
    const Names* names = &outer;
    for (const Member& member : layout.members) {
      const std::size_t count = reader_.readCount(member);
      if (listsNames(member) && count <= maxArrayLength) {
        own.words.resize(count);
        std::generate(own.words.begin(), own.words.end(), [this] { return reader_.readString(); });
        names = &own;
      } else {
        walkMember(member, count, *names);
      }
    }
  }

 private:
  void walkMember(const Member& member, std::size_t count, const Names& names) {
    const bool isText = member.kind == Kind::String || member.kind == Kind::WideString;
    if (isText || count > maxArrayLength || member.type == "std_msgs/MultiArrayLayout") {
      if (!isText && count > maxArrayLength) {
        sink_.longArray(path_ + '/' + member.name);
      }
      reader_.skipElements(member, count);
      return;
    }
    // A trajectory may happen to have as many points as joints.
    const bool named = member.shape != Shape::Single && count == names.words.size() &&
                       member.name != "points" && !member.name.ends_with("covariance") &&
                       std::find(names.words.begin(), names.words.end(), "") == names.words.end();
    const std::size_t before = path_.size();
    if (!named || (member.name != "values" && member.name != "interface_values")) {
      path_.append("/").append(member.name, 0, maxNameBytes);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (named) {
        walkNamed(member, names.words[i], names.at);
      } else {
        walkNumbered(member, i, names);
      }
    }
    path_.resize(before);
  }

  void walkNamed(const Member& member, std::string_view name, std::size_t at) {
    path_.insert(at, name).insert(at, "/");
    walkElement(member, {});
    path_.erase(at, name.size() + 1);
  }

  void walkNumbered(const Member& member, std::size_t index, const Names& names) {
    const std::size_t before = path_.size();
    if (member.shape != Shape::Single) {
      const std::string_view name =
          member.kind == Kind::Message ? reader_.nameAhead(reader_.layoutOf(member)) : "";
      if (name.empty()) {
        path_.append("[").append(std::to_string(index)).append("]");
      } else {
        path_.append("/").append(name);
      }
    }
    walkElement(member, names);
    path_.resize(before);
  }

  void walkElement(const Member& member, const Names& names) {
    if (member.type == "builtin_interfaces/Time" || member.type == "builtin_interfaces/Duration") {
      const std::int64_t whole = reader_.read<std::int32_t>();
      sink_.stamp(path_, seconds_, {whole, reader_.read<std::int32_t>() / 1e9});
    } else if (member.kind == Kind::Message) {
      walkMessage(reader_.layoutOf(member), names);
    } else if (member.kind == Kind::Int64) {
      sink_.stamp(path_, member.unit, {reader_.read<std::int64_t>()});
    } else if (member.kind == Kind::UInt64) {
      const auto count = reader_.read<std::uint64_t>();
      const auto whole = std::min<std::uint64_t>(count, std::numeric_limits<std::int64_t>::max());
      sink_.stamp(path_, member.unit, {static_cast<std::int64_t>(whole), static_cast<double>(count - whole)});
    } else {
      sink_.number(path_, member.unit, readNumber(member.kind));
    }
  }

  double readNumber(Kind kind) {
    switch (kind) {
      case Kind::Int8:
        return reader_.read<std::int8_t>();
      case Kind::Int16:
        return reader_.read<std::int16_t>();
      case Kind::UInt16:
        return reader_.read<std::uint16_t>();
      case Kind::Int32:
        return reader_.read<std::int32_t>();
      case Kind::UInt32:
        return reader_.read<std::uint32_t>();
      case Kind::Float32:
        return reader_.read<float>();
      case Kind::Float64:
        return reader_.read<double>();
      default:
        return reader_.read<std::uint8_t>();
    }
  }

  Reader reader_;
  ValueSink& sink_;
  std::string path_;
  std::string seconds_ = "s";
};

CdrDecoder::CdrDecoder(const Types& types, const std::string& root, Encoding encoding)
    : isCdr_(encoding == Encoding::Cdr), layouts_{{root}} {
  // Times are read as ROS defines them, whatever the bag says.
  static const Types standard = builtInLayouts("builtin_interfaces/Time").front();
  std::map<std::string, std::size_t> indices{{root, 0}};
  for (std::size_t i = 0; i < layouts_.size(); ++i) {
    const Types& source = layouts_[i].type.starts_with("builtin_interfaces/") ? standard : types;
    const auto type = source.find(layouts_[i].type);
    if (type == source.end()) {
      throw InputError("its definition lacks the type " + inQuotes(layouts_[i].type));
    }
    for (const Field& field : type->second) {
      Member member{field};
      member.kind = field.isByte && !isCdr_ ? Kind::Int8 : field.kind;
      if (field.kind == Kind::Message) {
        const auto [entry, isNew] = indices.try_emplace(field.type, layouts_.size());
        member.layout = entry->second;
        if (isNew) {
          layouts_.push_back({field.type});
        }
      }
      layouts_[i].members.push_back(std::move(member));
    }
  }
}

bool CdrDecoder::fits(std::string_view message) const {
  if (isCdr_ && (message.size() < headerSize || message[0] != 0 || (message[1] != 0 && message[1] != 1))) {
    return false;
  }
  try {
    Reader reader(*this, message);
    reader.skipMessage(layouts_.front(), 0);
    if (!isCdr_) {
      return reader.rest().empty();
    }
    // Writers pad to four bytes with anything, and some further with zeros.
    return reader.rest().size() < 4 || reader.rest().find_first_not_of('\0') == std::string_view::npos;
  } catch (const DamagedData&) {
    return false;
  }
}

std::string_view CdrDecoder::nameIn(std::string_view message) const {
  return Reader(*this, message).nameAhead(layouts_.front());
}

void CdrDecoder::decode(std::string_view message, ValueSink& sink) const {
  Walker(Reader(*this, message), sink).walkMessage(layouts_.front(), {});
}

}  // namespace twinbench::ros

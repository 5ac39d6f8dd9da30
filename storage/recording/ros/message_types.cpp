#include "storage/recording/ros/message_types.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "core/base/error.h"
#include "core/base/text.h"
#include "storage/recording/headings.h"
#include "storage/recording/text/csv_rows.h"

namespace twinbench::ros {
namespace {

constexpr auto npos = std::string_view::npos;

constexpr std::array<std::pair<std::string_view, std::string_view>, 1> resources{{
#include "ros_types.inc"
}};

std::string_view takeUntil(std::string_view& text, std::string_view separators) {
  const std::string_view piece = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return trim(piece);
}

/// As rosidl_adapter has it: what stands in square brackets, if the comment has one such pair with no comma.
/// "[1]" and other texts that are no known unit are passed over.
std::string unitIn(std::string_view comment) {
  std::vector<std::string_view> found;
  for (auto open = comment.find('['); open != npos; open = comment.find('[')) {
    const std::size_t end = std::min(comment.find_first_of(",]", open), comment.size());
    if (end > open + 1 && comment.substr(end).starts_with(']')) {
      found.push_back(trim(comment.substr(open + 1, end - open - 1)));
    }
    comment.remove_prefix(end);
  }
  return found.size() == 1 && found.front() != "1" && isAnyUnit(found.front()) ? std::string(found.front())
                                                                               : "";
}

/// A line such as "float64[<=3] gains [1, 2]  # remark". Blank lines and constants add nothing.
void addField(std::string_view line, std::string_view owner, std::vector<Field>& fields) {
  std::string_view code = takeUntil(line, "#");
  if (code.empty()) {
    return;
  }
  const std::string whole = inQuotes(code);
  std::string_view type = takeUntil(code, " \t");
  code = trim(code);
  const std::string_view name = code.substr(0, code.find_first_of(" \t="));
  if (trim(code.substr(name.size())).starts_with('=')) {
    return;
  }
  if (name.empty() || (type.find('[') != npos && !type.ends_with(']'))) {
    throw InputError("its definition has the line " + whole + ", which is no field");
  }
  Field& field = fields.emplace_back(Field{.name = std::string(name), .unit = unitIn(line)});
  if (const std::size_t open = type.find('['); open != npos) {
    const std::string_view length = type.substr(open + 1, type.size() - open - 2);
    field.shape = length.empty() || length.starts_with('<') ? Shape::Sequence : Shape::Fixed;
    field.length = field.shape == Shape::Fixed ? arrayLength(length) : 1;
  }
  type = takeUntil(type, "[<");
  field.kind = kindNamed(type);
  field.isByte = type == "byte";
  if (type == "time" || type == "duration") {  // ROS 1's.
    field.type = type == "time" ? "builtin_interfaces/Time" : "builtin_interfaces/Duration";
  } else if (type == "Header" && owner != "std_msgs/Header") {
    field.type = "Header";  // Resolved once all types are known.
  } else if (field.kind == Kind::Message) {
    field.type = type.find('/') != npos ? shortTypeName(type)
                                        : std::string(takeUntil(owner, "/")) + '/' + std::string(type);
  }
}

/// Reads one .msg text line by line, and gives each comment to the field that rosidl_adapter would. Those at
/// the top are the message's own. An indented one continues the comment of the line before. Any other belongs
/// to the next field or constant.
class MessageReader {
 public:
  MessageReader(const std::string& type, std::vector<Field>& fields) : type_(&type), fields_(&fields) {}

  void addLine(std::string_view line) {
    const std::size_t mark = std::min(line.find('#'), line.size());
    const bool hasCode = !trim(line.substr(0, mark)).empty();
    isAtTop_ = isAtTop_ && line.starts_with('#');
    if (!isAtTop_) {
      (hasCode || mark == 0 ? next_ : last_).append(line.substr(mark)).append("\n");
    }
    if (hasCode) {
      finish();
      const std::size_t before = fields_->size();
      addField(line, *type_, *fields_);
      endsWithField_ = fields_->size() > before;
      last_ = std::exchange(next_, {});
    }
  }

  void finish() {
    if (endsWithField_) {
      fields_->back().unit = unitIn(last_);
    }
  }

 private:
  const std::string* type_;
  std::vector<Field>* fields_;
  bool isAtTop_ = true;
  bool endsWithField_ = false;
  std::string last_;  ///< The comments of the last field or constant.
  std::string next_;
};

/// A bare "Header" is the package's own if it has one, and otherwise the usual one.
void resolveHeaders(Types& types) {
  for (auto& [name, fields] : types) {
    const std::string own = name.substr(0, name.find('/')) + "/Header";
    for (Field& field : fields) {
      if (field.type == "Header") {
        field.type = types.contains(own) ? own : "std_msgs/Header";
      }
    }
  }
}

const std::multimap<std::string, std::vector<Field>>& builtIn() {
  static const auto types = [] {
    std::multimap<std::string, std::vector<Field>> all;
    for (std::string_view text = resources.front().second; !text.empty();) {
      if (std::string_view line = takeUntil(text, "\n"); !line.empty() && !line.starts_with('#')) {
        const auto entry = all.emplace(takeUntil(line, ":"), std::vector<Field>());
        while (!line.empty()) {
          addField(takeUntil(line, ","), entry->first, entry->second);
        }
      }
    }
    return all;
  }();
  return types;
}

}  // namespace

std::string shortTypeName(std::string_view name) {
  const std::size_t first = name.find('/');
  return first == npos ? std::string(name)
                       : std::string(name.substr(0, first)) + std::string(name.substr(name.rfind('/')));
}

Kind kindNamed(std::string_view name) {
  static const std::map<std::string_view, Kind> kinds{{"bool", Kind::Bool},
                                                      {"boolean", Kind::Bool},
                                                      {"byte", Kind::UInt8},
                                                      {"octet", Kind::UInt8},
                                                      {"char", Kind::UInt8},
                                                      {"int8", Kind::Int8},
                                                      {"uint8", Kind::UInt8},
                                                      {"int16", Kind::Int16},
                                                      {"uint16", Kind::UInt16},
                                                      {"int32", Kind::Int32},
                                                      {"uint32", Kind::UInt32},
                                                      {"int64", Kind::Int64},
                                                      {"uint64", Kind::UInt64},
                                                      {"float32", Kind::Float32},
                                                      {"float", Kind::Float32},
                                                      {"float64", Kind::Float64},
                                                      {"double", Kind::Float64},
                                                      {"string", Kind::String},
                                                      {"wstring", Kind::WideString},
                                                      {"short", Kind::Int16},
                                                      {"unsigned short", Kind::UInt16},
                                                      {"long", Kind::Int32},
                                                      {"unsigned long", Kind::UInt32},
                                                      {"long long", Kind::Int64},
                                                      {"unsigned long long", Kind::UInt64}};
  const auto found = kinds.find(name);
  return found == kinds.end() ? Kind::Message : found->second;
}

std::size_t arrayLength(std::string_view digits) {
  std::uint32_t length = 0;
  if (std::from_chars(digits.begin(), digits.end(), length).ptr != digits.end() || length == 0) {
    throw InputError("its definition has an array of length " + inQuotes(digits));
  }
  return length;
}

Types parseMessages(std::string_view type, std::string_view text) {
  Types types;
  auto current = types.try_emplace(shortTypeName(type)).first;
  MessageReader reader(current->first, current->second);
  while (!text.empty()) {
    const std::string_view line = takeLine(text);
    if (trim(line).starts_with("MSG:")) {
      reader.finish();
      current = types.insert_or_assign(shortTypeName(trim(trim(line).substr(4))), std::vector<Field>()).first;
      reader = MessageReader(current->first, current->second);
    } else if (!trim(line).starts_with("==")) {
      reader.addLine(line);
    }
  }
  reader.finish();
  resolveHeaders(types);
  return types;
}

std::vector<Types> builtInLayouts(const std::string& type) {
  std::vector<Types> layouts;
  for (auto [each, end] = builtIn().equal_range(type); each != end; ++each) {
    addBuiltInTypes(layouts.emplace_back(Types{*each}));
  }
  return layouts;
}

void addBuiltInTypes(Types& types) {
  types.insert(builtIn().begin(), builtIn().end());
}

}  // namespace twinbench::ros

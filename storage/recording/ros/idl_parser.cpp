// The part of OMG IDL that ROS 2 uses for messages: modules, structs, typedefs, constants and annotations.
#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "storage/recording/ros/message_types.h"

namespace twinbench::ros {
namespace {

bool isWordLetter(char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z') || letter == '_' || letter == ':';
}

/// Words, quoted texts and single signs, without comments, includes and the lines between a bag's files.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) { take(); }

  /// Empty at the end.
  [[nodiscard]] std::string_view next() const { return next_; }

  std::string_view take() {
    const std::string_view taken = next_;
    skipBlanks();
    std::size_t size = std::find_if_not(rest_.begin(), rest_.end(), isWordLetter) - rest_.begin();
    if (rest_.starts_with('"')) {
      for (size = 1; size < rest_.size() && rest_[size] != '"';) {
        size += rest_[size] == '\\' ? 2 : 1;
      }
      ++size;
    }
    next_ = rest_.substr(0, std::max<std::size_t>(size, 1));
    rest_.remove_prefix(next_.size());
    return taken;
  }

  bool takeIf(std::string_view token) { return next_ == token && !take().empty(); }

  void expect(std::string_view token) {
    if (!takeIf(token)) {
      throw InputError("its IDL definition has " + inQuotes(next_) + " in place of " + inQuotes(token));
    }
  }

  void skipPast(std::string_view token) {
    while (!next_.empty() && next_ != token) {
      take();
    }
    expect(token);
  }

 private:
  void skipBlanks() {
    for (;;) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
      const bool block = rest_.starts_with("/*");
      if (!block && !rest_.starts_with('#') && !rest_.starts_with("//") && !rest_.starts_with("==") &&
          !rest_.starts_with("IDL: ")) {
        return;
      }
      const std::size_t end = rest_.find(block ? "*/" : "\n", 1);
      rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + (block ? 2 : 1));
    }
  }

  std::string_view rest_;
  std::string_view next_;
};

class IdlParser {
 public:
  explicit IdlParser(std::string_view text) : tokens_(text) {}

  Types parse() {
    for (skipAnnotations(); !tokens_.next().empty(); skipAnnotations()) {
      if (tokens_.takeIf("module")) {
        const std::string_view name = tokens_.take();
        if (depth_++ == 0) {
          package_ = name;
        }
        tokens_.expect("{");
      } else if (tokens_.takeIf("}")) {
        --depth_;
        tokens_.expect(";");
      } else if (tokens_.takeIf("const")) {
        tokens_.skipPast(";");
      } else if (tokens_.takeIf("typedef")) {
        const Field alias = declare(readType());
        aliases_[alias.name] = alias;
        tokens_.expect(";");
      } else {
        readStruct();
      }
    }
    return std::move(types_);
  }

 private:
  void skipAnnotations() {
    while (tokens_.takeIf("@")) {
      tokens_.take();
      if (tokens_.takeIf("(")) {
        tokens_.skipPast(")");
      }
    }
  }

  void readStruct() {
    tokens_.expect("struct");
    std::vector<Field>& fields = types_[package_ + '/' + std::string(tokens_.take())];
    fields.clear();
    tokens_.expect("{");
    for (skipAnnotations(); !tokens_.takeIf("}"); skipAnnotations()) {
      const Field type = readType();
      do {
        fields.push_back(declare(type));
      } while (tokens_.takeIf(","));
      tokens_.expect(";");
    }
    tokens_.expect(";");
    std::erase_if(fields,
                  [](const Field& field) { return field.name == "structure_needs_at_least_one_member"; });
  }

  Field readType() {
    if (!tokens_.takeIf("sequence")) {
      return readElementType();
    }
    tokens_.expect("<");
    const Field element = readElementType();
    tokens_.skipPast(">");
    return arrayOf(element, Shape::Sequence, 1);
  }

  Field readElementType() {
    std::string name(tokens_.take());
    while ((name == "unsigned" || name == "long" || name == "unsigned long") &&
           (tokens_.next() == "long" || tokens_.next() == "short")) {
      name += ' ' + std::string(tokens_.take());
    }
    if (tokens_.takeIf("<")) {
      tokens_.skipPast(">");  // A string's bound.
    }
    if (const auto alias = aliases_.find(name); alias != aliases_.end()) {
      return alias->second;
    }
    if (const Kind kind = kindNamed(name); kind != Kind::Message) {
      return {.kind = kind};
    }
    name.erase(0, name.find_first_not_of(':'));
    std::replace(name.begin(), name.end(), ':', '/');
    return {.type = name.find('/') == std::string::npos ? package_ + '/' + name : shortTypeName(name)};
  }

  /// Reads "name" or "name[3]".
  Field declare(Field field) {
    field.name = tokens_.take();
    while (tokens_.takeIf("[")) {
      field = arrayOf(field, Shape::Fixed, arrayLength(tokens_.take()));
      tokens_.expect("]");
    }
    return field;
  }

  static Field arrayOf(Field element, Shape shape, std::size_t length) {
    if (element.shape != Shape::Single) {
      throw InputError("its IDL definition has an array of arrays, which ROS 2 does not allow");
    }
    element.shape = shape;
    element.length = length;
    return element;
  }

  Tokens tokens_;
  std::string package_;
  int depth_ = 0;
  std::map<std::string, Field> aliases_;
  Types types_;
};

}  // namespace

Types parseIdl(std::string_view text) {
  return IdlParser(text).parse();
}

}  // namespace twinbench::ros

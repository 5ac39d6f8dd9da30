#include "storage/experiment/toml_node.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include "core/base/text.h"
#include "storage/file/text_encoding.h"

namespace twinbench {
namespace {

constexpr std::size_t maxNestingDepth = 64;
/// Far more than `maxNestingDepth`, since the scan also counts the dots in strings and comments.
constexpr std::size_t maxDotsInKey = 16 * maxNestingDepth;

/// toml++ limits the nesting of arrays and inline tables, but follows a dotted key to any depth.
void refuseDeepKeys(std::string_view text, const std::string& file) {
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char letter : text) {
    if (letter == '\n') {
      ++line;
    }
    if (letter == '\n' || letter == ',' || letter == '=') {
      dots = 0;
    } else if (letter == '.') {
      ++dots;
    }
    if (dots > maxDotsInKey) {
      throw InputError(fmt::format("{}:{}: a key has far too many parts", file, line));
    }
  }
}

}  // namespace

struct TomlConverter {
  static void convert(const toml::node& from, TomlNode& to, std::size_t depth) {
    using Type = TomlNode::Type;
    to.line_ = from.source().begin.line;
    if (depth > maxNestingDepth) {
      throw InputError(
          fmt::format("{}:{}: values are nested more than {} deep", to.file_, to.line_, maxNestingDepth));
    }
    const auto addChild = [&](const toml::node& value, std::string_view name, std::string key) {
      TomlNode& child = to.children_.emplace_back();
      child.file_ = to.file_;
      child.name_ = name;
      child.key_ = std::move(key);
      convert(value, child, depth + 1);
    };
    if (const toml::table* table = from.as_table()) {
      to.type_ = Type::Table;
      for (const auto& [name, value] : *table) {
        addChild(value, name.str(), (to.key_.empty() ? "" : to.key_ + ".") + std::string(name.str()));
      }
    } else if (const toml::array* array = from.as_array()) {
      to.type_ = Type::Array;
      for (const toml::node& value : *array) {
        addChild(value, to.name_, to.key_);
      }
    } else if (const auto* text = from.as_string()) {
      to.type_ = Type::Text;
      to.text_ = text->get();
    } else if (from.is_number()) {
      to.type_ = Type::Number;
      to.text_ = from.is_integer() ? fmt::format("{}", from.as_integer()->get())
                                   : fmt::format("{}", from.as_floating_point()->get());
    } else if (const auto* flag = from.as_boolean()) {
      to.type_ = Type::Flag;
      to.text_ = flag->get() ? "true" : "false";
    }
  }
};

TomlNode TomlNode::parse(std::string_view bytes, const std::string& file) {
  const std::string text = locateErrors(file, [&] { return decodeText(bytes); });
  if (trim(text).empty()) {
    throw InputError(file + ": is empty");
  }
  refuseDeepKeys(text, file);
  TomlNode top;
  top.file_ = file;
  try {
    TomlConverter::convert(toml::parse(text), top, 0);
  } catch (const toml::parse_error& error) {
    std::string_view line = text;
    for (std::uint32_t skipped = 1; skipped < error.source().begin.line; ++skipped) {
      line.remove_prefix(line.find('\n') + 1);
    }
    throw InputError(fmt::format("{}:{}: {} is not valid TOML. {}", file, error.source().begin.line,
                                 inQuotes(trim(line.substr(0, line.find('\n')))), error.description()));
  }
  return top;
}

std::string TomlNode::keyWithin(const TomlNode& table) const {
  return table.key_.empty() ? key_ : key_.substr(table.key_.size() + 1);
}

const std::string& TomlNode::text() const {
  require(Type::Text, "must be text in quotes");
  return text_;
}

const std::string& TomlNode::written() const {
  if (type_ != Type::Number && type_ != Type::Flag) {
    require(Type::Text, "must be a number, a text in quotes, true or false");
  }
  return text_;
}

const std::vector<TomlNode>& TomlNode::entries() const {
  require(Type::Table, "must be a table");
  return children_;
}

bool TomlNode::flag() const {
  require(Type::Flag, "must be true or false");
  return text_ == "true";
}

std::size_t TomlNode::choice(std::span<const std::string_view> names) const {
  const auto found = std::find(names.begin(), names.end(), lowerCase(trim(text())));
  if (found == names.end()) {
    fail("must be one of " + join(std::vector<std::string>(names.begin(), names.end())));
  }
  return static_cast<std::size_t>(found - names.begin());
}

double TomlNode::quantity(std::string_view siUnit, const Range& range) const {
  return locateErrors(place(), [&] { return range.check(parseQuantity(text_, siUnit), siUnit); });
}

double TomlNode::parameter(const ParameterInfo& info, Motion motion) const {
  return locateErrors(place(), [&] { return info.parse(text_, motion); });
}

const std::vector<TomlNode>& TomlNode::items() const {
  if (type_ == Type::Table) {
    fail(fmt::format("must be a list; start each of its tables with [[{}]]", key_));
  }
  require(Type::Array, "must be a list in square brackets");
  return children_;
}

const TomlNode* TomlNode::find(std::string_view name) const {
  require(Type::Table, "must be a table of keys and values");
  const auto found = std::find_if(children_.begin(), children_.end(),
                                  [&](const TomlNode& child) { return child.name_ == name; });
  return found == children_.end() ? nullptr : &*found;
}

const TomlNode& TomlNode::at(std::string_view name) const {
  const TomlNode* child = find(name);
  if (child == nullptr) {
    fail(fmt::format("the key {} is missing", inQuotes(name)));
  }
  return *child;
}

std::string TomlNode::textOr(std::string_view name, const std::string& fallback) const {
  const TomlNode* child = find(name);
  return child != nullptr ? child->text() : fallback;
}

void TomlNode::allowOnly(const std::vector<std::string>& names) const {
  require(Type::Table, "must be a table of keys and values");
  for (const TomlNode& child : children_) {
    if (std::find(names.begin(), names.end(), child.name_) == names.end()) {
      child.fail("unknown key. " + suggestion(child.name_, names));
    }
  }
}

std::vector<const TomlNode*> TomlNode::leaves() const {
  require(Type::Table, "must be a table of keys and values");
  std::vector<const TomlNode*> found;
  for (const TomlNode& child : children_) {
    const std::vector<const TomlNode*> below =
        child.type_ == Type::Table ? child.leaves() : std::vector{&child};
    found.insert(found.end(), below.begin(), below.end());
  }
  return found;
}

std::string TomlNode::place() const {
  if (key_.empty()) {
    return file_;
  }
  const std::string value = isText() ? inQuotes(text_) : text_;
  return fmt::format("{}:{}: {}{}{}", file_, line_, key_, value.empty() ? "" : " = ", value);
}

void TomlNode::fail(const std::string& problem) const {
  throw InputError(place() + ": " + problem);
}

void TomlNode::require(Type type, const char* problem) const {
  if (type_ != type) {
    fail(problem);
  }
}

TomlNode TomlNode::withTexts(const std::vector<std::pair<std::string, std::string>>& replacements) const {
  TomlNode changed = *this;
  for (const auto& [from, to] : replacements) {
    boost::replace_all(changed.text_, from, to);
  }
  for (TomlNode& child : changed.children_) {
    child = child.withTexts(replacements);
  }
  return changed;
}

TomlNode TomlNode::withText(std::string_view name, const std::string& text) const {
  TomlNode changed = *this;
  changed.children_.at(static_cast<std::size_t>(&at(name) - children_.data())).text_ = text;
  return changed;
}

TomlNode TomlNode::overlaidWith(const TomlNode& later, std::string_view merged) const {
  TomlNode joined = *this;
  for (const TomlNode& value : later.entries()) {
    const auto own = std::ranges::find(joined.children_, value.name_, &TomlNode::name_);
    if (own == joined.children_.end()) {
      joined.children_.push_back(value);
    } else {
      // A value that follows a setting is a table too, but is one value.
      const bool isGroup = own->isTable() && value.isTable() && value.find("setting") == nullptr;
      *own = isGroup && (merged.empty() || value.name_ == merged) ? own->overlaidWith(value, "") : value;
    }
  }
  return joined;
}

}  // namespace twinbench

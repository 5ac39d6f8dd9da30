#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/parameter.h"

namespace twinbench {

/// A value of a TOML file that knows where it stands, so that every error about it can give the file,
/// line, key and value. Each function that reads it throws InputError if it is not what was asked for.
class TomlNode {
 public:
  /// The file's top table. `file` is its name in messages.
  static TomlNode parse(std::string_view bytes, const std::string& file);

  /// The whole dotted key, such as "joint.reference.hold".
  [[nodiscard]] const std::string& key() const { return key_; }
  /// The key relative to a table that holds this value.
  [[nodiscard]] std::string keyWithin(const TomlNode& table) const;

  [[nodiscard]] bool isText() const { return type_ == Type::Text; }
  [[nodiscard]] bool isFlag() const { return type_ == Type::Flag; }
  [[nodiscard]] bool isTable() const { return type_ == Type::Table; }

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool flag() const;
  /// A text's content, or a number or a flag as the file would have it.
  [[nodiscard]] const std::string& written() const;
  /// Which of `names` the text is.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;
  /// A number in `siUnit`, or a string with its own unit.
  [[nodiscard]] double quantity(std::string_view siUnit, const Range& range = anyNumber()) const;
  [[nodiscard]] double parameter(const ParameterInfo& info, Motion motion) const;
  [[nodiscard]] const std::vector<TomlNode>& items() const;

  /// A table's value for this key; null if the key is absent.
  [[nodiscard]] const TomlNode* find(std::string_view name) const;
  /// A table's values. Each knows its `key`.
  [[nodiscard]] const std::vector<TomlNode>& entries() const;
  [[nodiscard]] const TomlNode& at(std::string_view name) const;
  [[nodiscard]] std::string textOr(std::string_view name, const std::string& fallback) const;
  /// Refuses any key of a table that is not in `names`, and suggests the nearest that is.
  void allowOnly(const std::vector<std::string>& names) const;
  /// Every value under a table, at any depth, that is not a table itself.
  [[nodiscard]] std::vector<const TomlNode*> leaves() const;

  /// With each first text of a pair replaced by the second, in every string at any depth.
  [[nodiscard]] TomlNode withTexts(
      const std::vector<std::pair<std::string, std::string>>& replacements) const;
  /// A table with another string for a key that it has.
  [[nodiscard]] TomlNode withText(std::string_view name, const std::string& text) const;
  /// A table with the values of `later` in place of its own. Under the key `merged`, tables are joined at any
  /// depth; any other value is replaced whole.
  [[nodiscard]] TomlNode overlaidWith(const TomlNode& later, std::string_view merged) const;

  /// For example `a.toml:12: joint.name = "x"`.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  friend struct TomlConverter;
  enum class Type { Table, Array, Text, Number, Flag, Other };

  void require(Type type, const char* problem) const;

  Type type_ = Type::Other;
  std::string file_;
  std::uint32_t line_ = 0;
  std::string key_;
  std::string name_;  ///< The key's last part.
  std::string text_;  ///< A string's content, or any other single value as it would be written.
  std::vector<TomlNode> children_;
};

}  // namespace twinbench

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace twinbench {

/// How a table is laid out. A reader guesses each part that is empty. Lines count from 1.
struct TableLayout {
  std::optional<bool> stamped;    ///< A serial monitor or a logger has put the time before each line.
  std::optional<bool> labelled;   ///< Rows are "label:value" pairs, and not cells under headings.
  std::optional<char> delimiter;  ///< A space stands for any run of spaces.
  std::optional<std::uint32_t> headerLine;  ///< 0 for none.
  std::optional<std::uint32_t> unitsLine;   ///< 0 for none.
  std::optional<std::uint32_t> firstLine;   ///< The first of the samples.
  std::string decimal;                      ///< "." or ",", for all columns or for each in turn.
  std::vector<std::string> columns;         ///< Headings, in place of the header's.
  std::optional<bool> splitSeconds;         ///< Whole seconds and their fraction are in two channels.
  std::vector<std::string> clocks;          ///< The channels that hold times.

  bool operator==(const TableLayout&) const = default;
};

/// By the name of the sheet, or of the file in a folder. The entry with no name is for every other table.
using TableLayouts = std::map<std::string, TableLayout>;

TableLayout layoutOf(const TableLayouts& layouts, const std::string& table);

/// A member of TableLayout as files, the command line and the window show it.
struct LayoutPart {
  enum class Form { Flag, Number, Text, List };

  std::string_view key;
  Form form;
  std::string_view meaning;
  /// The value as words: none if it is left to the guess, and otherwise one, or any number for a list.
  std::vector<std::string> (*get)(const TableLayout& layout);
  /// The inverse of `get`. Throws InputError.
  void (*set)(TableLayout& layout, const std::vector<std::string>& words);

  /// `set` for what a user has typed, with commas between the words of a list.
  void setTyped(TableLayout& layout, std::string_view text) const;
};

/// The guess of each depends only on those before it.
std::span<const LayoutPart> layoutParts();

/// Throws InputError.
const LayoutPart& layoutPartNamed(std::string_view key);

}  // namespace twinbench

#include "storage/recording/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

using Words = std::vector<std::string>;
using Form = LayoutPart::Form;

constexpr std::array<std::pair<char, std::string_view>, 5> delimiterNames{
    {{',', "comma"}, {';', "semicolon"}, {'\t', "tab"}, {'|', "bar"}, {' ', "spaces"}}};

std::string wordFor(bool flag) {
  return flag ? "true" : "false";
}

std::string wordFor(std::uint32_t line) {
  return std::to_string(line);
}

std::string wordFor(char delimiter) {
  const auto* const named =
      std::ranges::find(delimiterNames, delimiter, [](auto each) { return each.first; });
  return named != delimiterNames.end() ? std::string(named->second) : std::string(1, delimiter);
}

void readWord(const std::string& word, std::optional<bool>& flag) {
  if (word != "true" && word != "false") {
    throw InputError("must be true or false");
  }
  flag = word == "true";
}

void readWord(const std::string& word, std::optional<std::uint32_t>& line) {
  constexpr double maxLine = 1e9;
  const double number = parseNumber(word).value_or(-1);
  if (number < 0 || number > maxLine || number != std::floor(number)) {
    throw InputError("must be the number of a line, from 1, or 0 for none");
  }
  line = static_cast<std::uint32_t>(number);
}

void readWord(const std::string& word, std::optional<char>& delimiter) {
  const auto* const named = std::ranges::find(delimiterNames, word, [](auto each) { return each.second; });
  if (named == delimiterNames.end() && (word.size() != 1 || word.find_first_of("\"\n\r.+-0123456789") == 0)) {
    throw InputError("must be comma, semicolon, tab, bar, spaces, or one character that no number has");
  }
  delimiter = named != delimiterNames.end() ? named->first : word.front();
}

template <auto Member>
constexpr LayoutPart singlePart(std::string_view key, Form form, std::string_view meaning) {
  return {
      key, form, meaning,
      [](const TableLayout& layout) { return layout.*Member ? Words{wordFor(*(layout.*Member))} : Words(); },
      [](TableLayout& layout, const Words& words) {
        (layout.*Member).reset();
        for (const std::string& word : words) {
          readWord(word, layout.*Member);
        }
      }};
}

template <auto Member>
constexpr LayoutPart listPart(std::string_view key, std::string_view meaning) {
  return {key, Form::List, meaning, [](const TableLayout& layout) { return layout.*Member; },
          [](TableLayout& layout, const Words& words) { layout.*Member = words; }};
}

void setDecimal(TableLayout& layout, const Words& words) {
  layout.decimal = join(words, "");
  if (layout.decimal.find_first_not_of(".,") != std::string::npos) {
    throw InputError(R"(must be "." or ",", or one of them for each column)");
  }
}

}  // namespace

TableLayout layoutOf(const TableLayouts& layouts, const std::string& table) {
  const auto found = layouts.find(layouts.contains(table) ? table : "");
  return found != layouts.end() ? found->second : TableLayout();
}

void LayoutPart::setTyped(TableLayout& layout, std::string_view text) const {
  Words words;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, form == Form::List ? text.find(',') : text.size());
    words.emplace_back(word.size() > 1 ? trim(word) : word);
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  locateErrors(key, [&] { set(layout, words); });
}

std::span<const LayoutPart> layoutParts() {
  static constexpr std::array parts{
      singlePart<&TableLayout::stamped>("stamped", Form::Flag,
                                        "true if a monitor's or a logger's stamp starts each line"),
      singlePart<&TableLayout::labelled>("labelled", Form::Flag, "true if the rows are label:value pairs"),
      singlePart<&TableLayout::delimiter>("delimiter", Form::Text, "comma, semicolon, tab, bar or spaces"),
      singlePart<&TableLayout::headerLine>("header_line", Form::Number,
                                           "the line of the headings; 0 for none"),
      singlePart<&TableLayout::unitsLine>("units_line", Form::Number, "the line of the units; 0 for none"),
      singlePart<&TableLayout::firstLine>("first_line", Form::Number, "the first line of samples"),
      LayoutPart{
          "decimal", Form::Text, "the decimal mark, for all columns or for each in turn",
          [](const TableLayout& layout) { return layout.decimal.empty() ? Words() : Words{layout.decimal}; },
          setDecimal},
      listPart<&TableLayout::columns>("columns", "headings, in place of those in the file"),
      singlePart<&TableLayout::splitSeconds>("split_seconds", Form::Flag,
                                             "true to add channels such as nsec to sec"),
      listPart<&TableLayout::clocks>("clocks", "the channels that hold times")};
  return parts;
}

const LayoutPart& layoutPartNamed(std::string_view key) {
  Words keys;
  for (const LayoutPart& part : layoutParts()) {
    if (part.key == key) {
      return part;
    }
    keys.emplace_back(part.key);
  }
  throw InputError(fmt::format("{} is no part of a layout. {}", inQuotes(key), suggestion(key, keys)));
}

}  // namespace twinbench

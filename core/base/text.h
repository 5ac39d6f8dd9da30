#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench {

/// Without white space, no-break spaces included, at either end.
std::string_view trim(std::string_view text);

/// With ASCII letters in lower case, whatever the locale.
std::string lowerCase(std::string_view text);

std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

/// Adds those of `more` that `words` does not hold yet.
void addUnique(std::vector<std::string>& words, const std::vector<std::string>& more);

/// In quotes, and cut short if it is too long for a message.
std::string inQuotes(std::string_view text);

/// Reads the number that `text` starts with, whatever the locale, and removes it from `text`.
std::optional<double> takeNumber(std::string_view& text);

/// The number that is the whole of `text`.
std::optional<double> parseNumber(std::string_view text);

/// The entry of `known` that `word` is most likely a typo for, if one is close.
std::optional<std::string> nearestWord(std::string_view word, const std::vector<std::string>& known);

/// A sentence for the end of an error about `word`: the nearest known word, or else a list of them.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

/// `name` if it is not taken, or else the first free one of "name (2)", "name (3)" and so on.
std::string unusedName(const std::string& name, const std::vector<std::string>& taken);

/// The keys of a map, in its order.
template <class Map>
std::vector<std::string> keysOf(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) {
    keys.emplace_back(entry.first);
  }
  return keys;
}

/// The `name` of each item.
template <class Items>
std::vector<std::string> namesOf(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) {
    names.emplace_back(item.name);
  }
  return names;
}

}  // namespace twinbench

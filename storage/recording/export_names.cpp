#include "storage/recording/export_names.h"

#include <algorithm>
#include <map>

namespace twinbench {
namespace {

/// Letters, digits and single underscores, from a letter on, and short enough for MATLAB with a number added.
std::string identifierFor(const std::string& name, std::vector<std::string>& taken) {
  constexpr std::size_t lastIndex = 56;  // Leaves room for the number within MATLAB's 63 characters.
  std::string word;
  for (const char letter : name) {
    const bool isLetter = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
    if (isLetter || (letter >= '0' && letter <= '9')) {
      if (word.empty() && !isLetter) {
        word += 'x';
      }
      word += letter;
    } else if (!word.empty() && word.back() != '_') {
      word += '_';
    }
  }
  word = word.empty() ? "x" : word.substr(0, word.find_last_not_of('_', lastIndex) + 1);
  std::string unique = word;
  for (int number = 2; std::find(taken.begin(), taken.end(), unique) != taken.end(); ++number) {
    unique = word + '_' + std::to_string(number);
  }
  return taken.emplace_back(unique);
}

}  // namespace

std::vector<ExportGroup> exportGroupsOf(const Trace& trace, std::vector<std::string> taken) {
  std::vector<ExportGroup> groups;
  std::map<std::string, std::size_t> indices;
  for (std::size_t i = 1; i < trace.channels.size(); ++i) {
    const std::string& name = trace.channels[i].name;
    const std::size_t dot = name.rfind('.');
    const auto [entry, isNew] =
        indices.try_emplace(dot == std::string::npos ? "run" : name.substr(0, dot), groups.size());
    if (isNew) {
      groups.push_back({identifierFor(entry->first, taken)});
    }
    ExportGroup& group = groups[entry->second];
    identifierFor(name.substr(dot + 1), group.fields);
    group.channels.push_back(i);
  }
  return groups;
}

}  // namespace twinbench

#include "core/base/parameter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <ranges>
#include "core/base/error.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

std::vector<std::string> wordsOf(std::string_view text) {
  std::vector<std::string> words;
  while (!(text = trim(text)).empty()) {
    words.emplace_back(text.substr(0, text.find(' ')));
    text.remove_prefix(words.back().size());
  }
  return words;
}

}  // namespace

bool Range::contains(double value) const {
  if (!std::isfinite(value)) {
    return allowsUnlimited && (value > 0 || value == low);
  }
  return (excludesLow ? value > low : value >= low) && value <= high &&
         (!wholeOnly || value == std::floor(value));
}

std::string Range::describe(std::string_view siUnit) const {
  std::string text;
  if (std::isinf(low)) {
    text = "a finite number";
  } else if (std::isinf(high)) {
    text = fmt::format("{} {}", excludesLow ? "above" : "at least", formatQuantity(low, siUnit));
  } else if (excludesLow) {
    text = fmt::format("above {:g} and at most {}", low, formatQuantity(high, siUnit, 10));
  } else {
    text = fmt::format("from {:g} to {}", low, formatQuantity(high, siUnit, 10));
  }
  return (wholeOnly ? "a whole number " : "") + text + (allowsUnlimited ? ", or inf for none" : "");
}

double Range::check(double value, std::string_view siUnit) const {
  if (!contains(value)) {
    const bool onlyInfinite = value == unlimited && std::isinf(high) && !std::isinf(low);
    throw InputError(fmt::format("must be {}{}", onlyInfinite ? "finite and " : "", describe(siUnit)));
  }
  return value;
}

bool isAmongWords(std::string_view word, std::string_view words) {
  return std::ranges::any_of(std::views::split(words, ' '), [&](const auto& each) {
    return !word.empty() && std::ranges::equal(each, word);
  });
}

std::vector<std::string> ParameterInfo::choiceNames() const {
  return wordsOf(choices);
}

bool ParameterInfo::isUsedInMode(std::string_view mode) const {
  return modes.empty() || isAmongWords(mode, modes);
}

bool ParameterInfo::matches(std::string_view filter) const {
  const std::string names = lowerCase(fmt::format("{} {} {}", path, label, synonyms));
  const std::vector<std::string> words = wordsOf(trim(lowerCase(filter)));
  return std::ranges::all_of(words,
                             [&](const std::string& word) { return names.find(word) != std::string::npos; });
}

double ParameterInfo::parse(std::string_view text, Motion motion) const {
  if (choices.empty()) {
    return range.check(parseQuantity(text, unit.on(motion)), unit.on(motion));
  }
  const std::vector<std::string> names = choiceNames();
  const auto found = std::find(names.begin(), names.end(), lowerCase(trim(text)));
  if (found == names.end()) {
    throw InputError("must be one of " + join(names));
  }
  return static_cast<double>(found - names.begin());
}

std::string ParameterInfo::format(double value, Motion motion) const {
  return choices.empty() ? formatQuantity(value, unit.on(motion))
                         : choiceNames().at(static_cast<std::size_t>(value));
}

const ParameterInfo* findParameter(const std::vector<ParameterInfo>& parameters, std::string_view path) {
  const auto found = std::find_if(parameters.begin(), parameters.end(),
                                  [&](const ParameterInfo& parameter) { return parameter.path == path; });
  return found == parameters.end() ? nullptr : &*found;
}

std::string suggestParameter(const std::vector<ParameterInfo>& parameters, std::string_view path) {
  std::string key = lowerCase(path.substr(path.rfind('.') + 1));
  std::ranges::replace(key, '_', ' ');
  std::vector<std::string> known;
  for (const ParameterInfo& info : parameters) {
    if (fmt::format(", {},", info.synonyms).find(", " + key + ',') != std::string::npos) {
      known.push_back(info.path);
    }
  }
  return known.size() == 1 && !key.empty() ? fmt::format("Did you mean {}?", inQuotes(known.front()))
                                           : suggestion(path, pathsOf(parameters));
}

std::vector<std::string> pathsOf(const std::vector<ParameterInfo>& parameters) {
  std::vector<std::string> paths;
  paths.reserve(parameters.size());
  for (const ParameterInfo& parameter : parameters) {
    paths.push_back(parameter.path);
  }
  return paths;
}

}  // namespace twinbench

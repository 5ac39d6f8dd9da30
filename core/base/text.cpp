#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

namespace twinbench {
namespace {

constexpr std::size_t maxQuoteLength = 80;
constexpr std::size_t maxListLength = 24;

/// Levenshtein's distance.
std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

bool isAscii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

}  // namespace

std::string_view trim(std::string_view text) {
  if (!text.empty() && text.front() > ' ' && text.back() > ' ' && isAscii(text.front()) &&
      isAscii(text.back())) {
    return text;  // Nearly every cell of a recording.
  }
  static constexpr std::array<std::string_view, 6> spaces{" ", "\t", "\r", "\n", "\u00A0", "\u202F"};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) {
        text.remove_prefix(space.size());
      }
      if (text.ends_with(space)) {
        text.remove_suffix(space.size());
      }
    }
  }
  return text;
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return lower;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string joined;
  for (std::size_t i = 0; i < words.size(); ++i) {
    joined.append(i == 0 ? "" : separator).append(words[i]);
  }
  return joined;
}

void addUnique(std::vector<std::string>& words, const std::vector<std::string>& more) {
  for (const std::string& word : more) {
    if (std::find(words.begin(), words.end(), word) == words.end()) {
      words.push_back(word);
    }
  }
}

std::string inQuotes(std::string_view text) {
  if (text.size() <= maxQuoteLength) {
    return fmt::format("\"{}\"", text);
  }
  std::size_t end = maxQuoteLength;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) {
    --end;  // Do not cut a UTF-8 character in two.
  }
  return fmt::format("\"{}…\"", text.substr(0, end));
}

std::optional<double> takeNumber(std::string_view& text) {
  constexpr std::string_view typographicMinus = "−";
  std::string_view digits = text;
  const bool negative = digits.starts_with('-') || digits.starts_with(typographicMinus);
  if (digits.starts_with(typographicMinus)) {
    digits.remove_prefix(typographicMinus.size());
  } else if (negative || digits.starts_with('+')) {
    digits.remove_prefix(1);
  }
  double value = 0.0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || digits.starts_with('-')) {
    return std::nullopt;
  }
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return negative ? -value : value;
}

std::optional<double> parseNumber(std::string_view text) {
  const std::optional<double> value = takeNumber(text);
  return text.empty() ? value : std::nullopt;
}

std::optional<std::string> nearestWord(std::string_view word, const std::vector<std::string>& known) {
  const std::string wanted = lowerCase(word.substr(0, maxQuoteLength));
  std::optional<std::string> nearest;
  // Heuristic: a typo has up to two edits, or one for every three letters.
  std::size_t best = std::max<std::size_t>(2, wanted.size() / 3) + 1;
  for (const std::string& candidate : known) {
    const std::string lower = lowerCase(candidate.substr(0, maxQuoteLength));
    std::size_t distance = editDistance(wanted, lower);
    // A path that lacks its group, or has the wrong one, counts as one edit.
    if (const std::size_t dot = lower.rfind('.'); dot != std::string::npos) {
      distance =
          std::min(distance, 1 + editDistance(wanted.substr(wanted.rfind('.') + 1), lower.substr(dot + 1)));
    }
    if (distance < best && distance < lower.size()) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  if (known.empty()) {
    return "There are none.";
  }
  if (const auto nearest = nearestWord(word, known)) {
    return fmt::format("Did you mean {}?", inQuotes(*nearest));
  }
  std::vector<std::string> shown = known;
  if (shown.size() > maxListLength) {
    shown.resize(maxListLength);
    shown.push_back(fmt::format("and {} more", known.size() - maxListLength));
  }
  return fmt::format("Choose from: {}.", join(shown));
}

std::string unusedName(const std::string& name, const std::vector<std::string>& taken) {
  std::string candidate = name;
  for (int number = 2; std::find(taken.begin(), taken.end(), candidate) != taken.end(); ++number) {
    candidate = fmt::format("{} ({})", name, number);
  }
  return candidate;
}

}  // namespace twinbench

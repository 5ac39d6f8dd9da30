#include "storage/wire/message.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr std::size_t maxNestingDepth = 16;
constexpr std::size_t maxPathBytes = 200;
constexpr std::size_t maxFields = 1024;

class Flattener final : public nlohmann::json::json_sax_t {
 public:
  bool null() override { return leaf(noValue); }
  bool boolean(bool value) override { return leaf(value ? 1 : 0); }
  bool number_integer(number_integer_t value) override { return leaf(value); }
  bool number_unsigned(number_unsigned_t value) override { return leaf(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return leaf(value); }
  bool string(string_t& text) override { return leaf(noValue, std::move(text)); }
  bool binary(binary_t& /*bytes*/) override { return false; }

  bool start_object(std::size_t /*size*/) override {
    return (levels_.empty() || beginValue()) && open(false);
  }
  bool start_array(std::size_t /*size*/) override { return beginValue() && open(true); }
  bool end_object() override { return end_array(); }
  bool end_array() override {
    levels_.pop_back();
    return true;
  }

  bool key(string_t& name) override {
    path_.resize(levels_.back().pathLength);
    path_.append(levels_.size() > 1 ? "/" : "").append(name);
    return path_.size() <= maxPathBytes ||
           refuse(fmt::format("a name is longer than {} bytes", maxPathBytes));
  }

  /// Python writes NaN and Infinity, and C nan and inf. None of them is JSON.
  bool parse_error(std::size_t position, const std::string& token,
                   const nlohmann::json::exception& error) override {
    constexpr int overflow = 406;  // The parser's error id for a number that is too large.
    const std::string end = lowerCase(token.substr(token.size() - std::min<std::size_t>(token.size(), 2)));
    const bool isWord = end == "na" || end.ends_with('i') || token.ends_with('N');
    refusal =
        !path_.empty() && (error.id == overflow || isWord)
            ? Refusal{Refusal::Cause::NonFinite,
                      inQuotes(path_) + " is not a finite number; leave such a value out"}
            : Refusal{Refusal::Cause::Malformed, fmt::format("it is not JSON from byte {} on", position)};
    return false;
  }

  std::vector<MessageField> fields;
  Refusal refusal;

 private:
  struct Level {
    bool isArray;
    std::size_t pathLength;
    std::size_t elements = 0;
  };

  bool refuse(std::string why) {
    refusal.why = std::move(why);
    return false;
  }

  bool beginValue() {
    if (levels_.empty()) {
      return refuse("it is not a JSON object");
    }
    if (levels_.back().isArray) {
      path_.resize(levels_.back().pathLength);
      path_ += fmt::format("[{}]", levels_.back().elements++);
    }
    return true;
  }

  bool open(bool isArray) {
    levels_.push_back({isArray, path_.size()});
    return levels_.size() <= maxNestingDepth ||
           refuse(fmt::format("it is nested more than {} deep", maxNestingDepth));
  }

  bool leaf(long double value, std::string text = {}) {
    if (!beginValue()) {
      return false;
    }
    fields.push_back({path_, value, std::move(text)});
    return fields.size() <= maxFields || refuse(fmt::format("it has more than {} values", maxFields));
  }

  std::vector<Level> levels_;
  std::string path_;
};

std::string quoted(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// The length of the string or the bare word that `text` starts with; 1 for anything else.
std::size_t tokenLength(std::string_view text) {
  if (!text.starts_with('"')) {
    return std::clamp<std::size_t>(text.find_first_of("{}[],:\" \t\r\n"), 1, text.size());
  }
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return std::min(end + 1, text.size());
}

bool isNonFinite(std::string_view word) {
  double value = 0.0;
  const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), value);
  return end == word.data() + word.size() && (fault != std::errc() || !std::isfinite(value));
}

}  // namespace

std::string withNullForNonFinite(std::string_view json) {
  std::string plain;
  while (!json.empty()) {
    const std::string_view token = json.substr(0, tokenLength(json));
    plain += isNonFinite(token) ? "null" : token;
    json.remove_prefix(token.size());
  }
  return plain;
}

std::variant<std::vector<MessageField>, Refusal> readMessage(std::string_view json) {
  // A C program may send its string's end, and the parser would take one within the text for the end too.
  json = json.substr(0, json.find_last_not_of('\0') + 1);
  if (json.find('\0') != std::string_view::npos) {
    return Refusal{Refusal::Cause::Malformed, "it is not text"};
  }
  Flattener flattener;
  if (!nlohmann::json::sax_parse(json, &flattener)) {
    return flattener.refusal;
  }
  std::vector<std::string_view> paths(flattener.fields.size());
  std::transform(flattener.fields.begin(), flattener.fields.end(), paths.begin(),
                 std::mem_fn(&MessageField::path));
  std::sort(paths.begin(), paths.end());
  if (const auto twice = std::adjacent_find(paths.begin(), paths.end()); twice != paths.end()) {
    return Refusal{Refusal::Cause::Malformed, fmt::format("it has {} twice", inQuotes(*twice))};
  }
  return std::move(flattener.fields);
}

void MessageText::raw(std::string_view key, std::string_view value) {
  members_.append(members_.empty() ? "" : ", ").append(quoted(key)).append(": ").append(value);
}

void MessageText::number(std::string_view key, double value) {
  raw(key, std::isfinite(value) ? fmt::format("{}", value + 0.0) : "null");
}

void MessageText::flag(std::string_view key, bool value) {
  raw(key, value ? "true" : "false");
}

void MessageText::text(std::string_view key, std::string_view value) {
  raw(key, quoted(value));
}

void MessageText::object(std::string_view key, const MessageText& value) {
  raw(key, value.json());
}

MessageText measurementsText(const JointSignals& joint) {
  MessageText text;
  for (const Signal signal : measuredSignals) {
    if (signal != Signal::LoadCell || joint.has(signal)) {
      text.number(nameOf(signal), joint[signal]);
    }
  }
  return text;
}

}  // namespace twinbench

#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/base/text.h"
#include "storage/experiment/toml_text.h"

namespace twinbench {

/// The "key = value" pairs of one table.
class Pairs {
 public:
  void raw(std::string_view key, const std::string& value) {
    pairs_.push_back(fmt::format("{} = {}", key, value));
  }

  void text(std::string_view key, const std::string& value) {
    if (!value.empty()) {
      raw(key, tomlString(value));
    }
  }

  void number(std::string_view key, std::optional<double> value, std::optional<double> omitted = {}) {
    if (value && value != omitted) {
      raw(key, tomlNumber(*value));
    }
  }

  void flag(std::string_view key, bool value) {
    if (value) {
      raw(key, "true");
    }
  }

  void texts(std::string_view key, std::vector<std::string> values) {
    if (!values.empty()) {
      std::transform(values.begin(), values.end(), values.begin(), tomlString);
      raw(key, "[" + join(values) + "]");
    }
  }

  void numbers(std::string_view key, const std::vector<double>& values) {
    if (!values.empty()) {
      std::vector<std::string> texts(values.size());
      std::transform(values.begin(), values.end(), texts.begin(), tomlNumber);
      raw(key, "[" + join(texts) + "]");
    }
  }

  [[nodiscard]] std::string inLine() const { return "{ " + join(pairs_) + " }"; }
  [[nodiscard]] std::string under(std::string_view header) const {
    return fmt::format("{}{}\n", header, join(pairs_, "\n"));
  }

 private:
  std::vector<std::string> pairs_;
};

}  // namespace twinbench

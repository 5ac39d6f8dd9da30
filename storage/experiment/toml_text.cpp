#include "storage/experiment/toml_text.h"

#include <fmt/core.h>

namespace twinbench {

std::string tomlString(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') {
      quoted += {'\\', letter};
    } else if (letter == '\n') {
      quoted += "\\n";
    } else if (static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F) {
      quoted += fmt::format("\\u{:04X}", static_cast<int>(letter));
    } else {
      quoted += letter;
    }
  }
  return quoted + '"';
}

std::string tomlNumber(double value) {
  const std::string text = fmt::format("{}", value);
  return text == "-0" ? "-0.0" : text;  // As an integer it would lose its sign.
}

std::string tomlVector(Vector3 vector) {
  return fmt::format("[{}, {}, {}]", tomlNumber(vector.x), tomlNumber(vector.y), tomlNumber(vector.z));
}

std::string tomlQuantity(double value, std::string_view unit) {
  return unit.empty() ? tomlNumber(value) : fmt::format("\"{} {}\"", value, unit);
}

std::string tomlPath(std::string_view path) {
  constexpr std::string_view bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  const bool plain =
      path.find_first_not_of(bare) == std::string_view::npos && path.find("..") == std::string_view::npos;
  return plain ? std::string(path) : tomlString(path);
}

std::string tomlValues(const ParameterValues& values, const std::vector<ParameterInfo>& parameters) {
  std::string text;
  for (const auto& [path, value] : values) {
    const ParameterInfo* info = findParameter(parameters, path);
    const bool choice = info != nullptr && !info->choices.empty();
    text += fmt::format("{} = {}\n", tomlPath(path),
                        choice ? tomlString(info->format(value, Motion::Rotary)) : tomlNumber(value));
  }
  return text;
}

}  // namespace twinbench

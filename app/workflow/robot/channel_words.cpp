#include "app/workflow/robot/channel_words.h"

#include <algorithm>
#include <string>

namespace twinbench {
namespace {

/// The words of a name or a pattern, in lower case and with a space on both sides of each.
std::string wordsOf(std::string_view name) {
  std::string words = " ";
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto letter = static_cast<unsigned char>(name[i]);
    if (i > 0 && std::isupper(letter) != 0 && std::islower(static_cast<unsigned char>(name[i - 1])) != 0) {
      words += ' ';
    }
    words += std::isalpha(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
  }
  return words + ' ';
}

bool hasAny(std::string_view name, std::initializer_list<std::string_view> pieces) {
  const std::string words = wordsOf(name);
  return std::ranges::any_of(pieces,
                             [&](std::string_view piece) { return words.find(piece) != std::string::npos; });
}

}  // namespace

bool namesCommand(std::string_view name) {
  return hasAny(name, {" des", "des ", "cmd", "command", " ref", "ref ", "target", "goal", "setpoint", " sp ",
                       " control ", " ctrl ", "action", " ff ", "feedforward", "feed forward"});
}

bool namesEnable(std::string_view name) {
  return hasAny(name, {"enable"});
}

bool namesStiffness(std::string_view name) {
  return hasAny(name, {" kp ", " kps ", "stiffness", " p gain"});
}

bool namesDamping(std::string_view name) {
  return hasAny(name, {" kd ", " kds ", "damping", " d gain"});
}

std::optional<Quantity> quantityNamed(std::string_view name) {
  if (namesStiffness(name) || namesDamping(name) ||
      hasAny(name, {"acc", " ddq ", " qdd ", "current", "volt", "temp", " err", " mode ", "enable", " load ",
                    " pwm ", " time"})) {
    return std::nullopt;
  }
  if (hasAny(name, {"vel", "speed", "omega", " qd ", " dq "})) {
    return Quantity::Velocity;
  }
  return hasAny(name, {"torque", "tau", "effort", "force", "moment", " ff ", "feedforward"})
             ? Quantity::Torque
             : Quantity::Position;
}

}  // namespace twinbench

#include "app/workflow/robot/corrections.h"

#include <fmt/core.h>

#include <cmath>

#include "core/base/text.h"
#include "core/study/varied_parameter.h"

namespace twinbench {
namespace {

void setCorrection(ChannelChoice& choice, std::string_view key, const std::string& value,
                   std::string_view siUnit) {
  if (key == "unit") {
    static_cast<void>(conversionFactor(value, siUnit));
    choice.unit = value;
  } else if (key == "offset") {
    constexpr double maxPlainOffset = 7;  // rad or m
    if (std::abs(parseNumber(value).value_or(0)) > maxPlainOffset) {
      throw InputError(fmt::format("an offset with no unit is in {}; if that is meant, write it", siUnit));
    }
    choice.offset += anyNumber().check(parseQuantity(value, siUnit), siUnit);
  } else if (key == "scale") {
    const double scale = anyNumber().check(parseQuantity(value, ""), "");
    if (scale == 0) {
      throw InputError("a scale cannot be zero");
    }
    choice.scale *= scale;
    choice.offset *= scale;
  } else {
    throw InputError("must be [JOINTS:][commanded.|measured.]KEY=VALUE, with the key unit, scale or offset");
  }
}

}  // namespace

Corrections::Corrections(const std::vector<std::string>& stated, const std::vector<JointInfo>& joints)
    : positions_(joints.size()) {
  for (const std::string& text : stated) {
    locateErrors("--correct " + text, [&] { add(text, joints); });
  }
}

void Corrections::add(const std::string& text, const std::vector<JointInfo>& joints) {
  const std::size_t equals = std::min(text.rfind('='), text.size());
  const std::size_t colon = text.rfind(':', equals);
  const std::string pattern = colon == std::string::npos ? "" : text.substr(0, colon);
  const std::string_view key = trim(std::string_view(text).substr(0, equals).substr(colon + 1));
  const std::string value(trim(std::string_view(text).substr(std::min(equals + 1, text.size()))));
  if (std::ranges::none_of(joints,
                           [&](const JointInfo& each) { return isAmongJoints(each.name, pattern); })) {
    throw InputError(fmt::format("no listed joint is called {}. {}", inQuotes(pattern),
                                 suggestion(pattern, namesOf(joints))));
  }
  const bool isOneSided = key.starts_with("commanded.") || key.starts_with("measured.");
  for (std::size_t i = 0; i < 2 * joints.size(); ++i) {
    if (isAmongJoints(joints[i / 2].name, pattern) &&
        (!isOneSided || key.starts_with(i % 2 == 0 ? 'c' : 'm'))) {
      setCorrection(positions_[i / 2].at(i % 2), key.substr(isOneSided ? key.find('.') + 1 : 0), value,
                    unit::position.on(joints[i / 2].motion));
    }
  }
}

ChannelChoice Corrections::of(const std::string& channel, std::size_t joint, LogSide side,
                              Quantity quantity) const {
  ChannelChoice choice = positions_.at(joint).at(static_cast<std::size_t>(side));
  choice.channel = channel;
  if (quantity == Quantity::Velocity) {
    return {channel, choice.unit.empty() ? "" : choice.unit + "/s", choice.scale};
  }
  return quantity == Quantity::Torque ? ChannelChoice{channel, "", std::copysign(1.0, choice.scale)} : choice;
}

std::string describeChoice(const ChannelChoice& choice) {
  return choice.channel + (choice.unit.empty() ? "" : " [" + choice.unit + ']') +
         (choice.scale == 1 ? "" : fmt::format(" × {:g}", choice.scale)) +
         (choice.offset == 0
              ? ""
              : fmt::format(" {} {:g}", choice.offset < 0 ? '-' : '+', std::abs(choice.offset)));
}

}  // namespace twinbench

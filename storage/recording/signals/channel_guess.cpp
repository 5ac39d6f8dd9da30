#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "storage/recording/signals/channel_choice.h"
#include "storage/recording/signals/parts.h"

namespace twinbench {
namespace {

bool mentions(const std::string& name, const std::vector<std::string_view>& words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

/// Whether the name has the quantity's word, or its symbol in robotics: "q", "qd[2]" or "actual_q_0".
bool suggests(const std::string& name, Quantity quantity) {
  static const PerQuantity<std::vector<std::string_view>> words{
      {{{"pos", "angle", "theta", "winkel", " q ", " qm "},
        {"vel", "speed", "omega", " qd ", " dq "},
        {"torque", "tau", "effort", "force"}}}};
  std::string spaced = ' ' + name + ' ';
  std::replace_if(
      spaced.begin(), spaced.end(), [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return mentions(spaced, words[quantity]) &&
         !mentions(spaced, {" q current", "covariance", " tcp ", " tool "});
}

/// How well the name points to this joint, from 0 to 3.
int jointLikeness(const std::string& name, const JointHint& joint) {
  const std::string own = lowerCase(joint.name);
  if (own.empty()) {
    return 0;
  }
  if (name.find('/' + own + '/') != std::string::npos || name.starts_with(own + '.')) {
    return 3;
  }
  if (name.find(own) != std::string::npos) {
    return 2;
  }
  const bool numbered = name.ends_with(fmt::format("_{}", joint.index)) ||
                        name.ends_with(fmt::format("[{}]", joint.index)) ||
                        name.ends_with(fmt::format("({})", joint.index + 1));
  return numbered ? 1 : 0;
}

}  // namespace

std::optional<std::string> guessChannel(const Recording& recording, Quantity quantity, Motion motion,
                                        const JointHint& joint) {
  std::optional<std::string> best;
  std::pair bestScore{0, 0};
  for (const RecordedChannel* channel : channelsOf(recording)) {
    const std::string name = lowerCase(channel->name);
    const bool unitFits = isUnitOfKind(channel->unit, unitOf(quantity).on(motion));
    const int evidence = (unitFits ? 2 : 0) + (suggests(name, quantity) ? 2 : 0);
    if (evidence == 0 || (!channel->unit.empty() && !unitFits)) {
      continue;
    }
    const bool isCommand =
        mentions(name, {"ref", "cmd", "command", "des", "target", "goal", "setpoint", "error"});
    if (const std::pair score{evidence - (isCommand ? 1 : 0), jointLikeness(name, joint)};
        score > bestScore) {
      bestScore = score;
      best = channel->name;
    }
  }
  return best;
}

}  // namespace twinbench

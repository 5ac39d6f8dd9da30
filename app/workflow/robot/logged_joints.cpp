#include "app/workflow/robot/logged_joints.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/workflow/robot/channel_words.h"
#include "core/robot/anatomy.h"

namespace twinbench {
namespace {

/// How well a log provides for some joints.
enum class Provision { None, TwoPositions, CommandAndPosition };

Provision provisionOf(const Recording& recording, const std::vector<std::string>& channels,
                      const JointOrder& order, const MappingRequest& request) {
  std::vector<ChannelFamily> families = familiesIn(channels, order);
  std::erase_if(families, [](const ChannelFamily& each) {
    const bool isLoneNumber = each.members.size() == 1 && each.pattern.find("{joint}") == std::string::npos;
    return isLoneNumber || quantityNamed(each.pattern) != Quantity::Position;
  });
  try {
    for (const std::string& pattern : {request.commanded, request.measured}) {
      if (!pattern.empty()) {
        families.push_back(familyOf(pattern, recording, order));
      }
    }
  } catch (const InputError&) {
    return Provision::None;
  }
  if (families.size() < 2) {
    return Provision::None;
  }
  return !request.commanded.empty() || std::ranges::any_of(families, namesCommand, &ChannelFamily::pattern)
             ? Provision::CommandAndPosition
             : Provision::TwoPositions;
}

void requireCarriers(const Mechanism& mechanism, const JointOrder& wanted, const JointOrder& logged) {
  for (const std::string& joint : logged.listed) {
    for (const std::string& other : wanted.listed) {
      if (std::ranges::count(logged.listed, other) == 0 && carries(mechanism, other, joint)) {
        throw InputError(fmt::format(
            "lacks the commanded or the measured position of {}, which carries {}. If it stood still, as the "
            "model has it, list the other joints with --joints",
            other, joint));
      }
    }
  }
}

}  // namespace

JointOrder loggedJoints(const Recording& recording, const std::vector<std::string>& channels,
                        const Mechanism& mechanism, const MappingRequest& request) {
  const JointOrder& wanted = request.joints;
  const auto provisionFor = [&](const JointOrder& order) {
    return order.listed.empty() ? Provision::None : provisionOf(recording, channels, order, request);
  };
  if (wanted.isStated || provisionFor(wanted) == Provision::CommandAndPosition) {
    return wanted;
  }
  std::vector<std::string> named;
  Provision best = Provision::TwoPositions;
  for (const std::string& joint : wanted.listed) {
    const Provision own = provisionFor({.listed = {joint}});
    if (own > best) {
      best = own;
      named.clear();
    }
    if (own == best) {
      named.push_back(joint);
    }
  }
  const JointOrder logged =
      std::ranges::max({wanted, JointOrder{named, wanted.all}, JointOrder{wanted.withoutFingers, wanted.all}},
                       {}, provisionFor);
  requireCarriers(mechanism, wanted, logged);
  return logged;
}

}  // namespace twinbench

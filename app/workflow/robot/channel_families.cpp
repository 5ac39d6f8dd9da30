#include "app/workflow/robot/channel_families.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "core/base/text.h"
#include "storage/recording/signals/channel_choice.h"

namespace twinbench {
namespace {

constexpr const char* digitLetters = "0123456789";

/// Where the name has the joint's as whole words, in any case, and with or without a last word "joint".
std::optional<std::string> patternWithJoint(const std::string& name, const std::string& joint) {
  const std::string lower = lowerCase(name);
  const auto isApart = [&](std::size_t at) {
    return at >= lower.size() || std::isalnum(static_cast<unsigned char>(lower[at])) == 0;
  };
  const std::string whole = lowerCase(joint);
  for (const std::string& word :
       {whole, whole.substr(0, whole.ends_with("_joint") ? whole.rfind('_') : whole.size())}) {
    for (auto at = lower.find(word); at != std::string::npos; at = lower.find(word, at + 1)) {
      if (isApart(at - 1) && isApart(at + word.size())) {
        return name.substr(0, at) + "{joint}" + name.substr(at + word.size());
      }
    }
  }
  return std::nullopt;
}

void addFamiliesByName(const std::vector<std::string>& names, const std::vector<std::string>& joints,
                       std::vector<ChannelFamily>& families) {
  std::map<std::string, std::vector<std::string>> found;
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    for (const std::string& name : names) {
      if (const std::optional<std::string> pattern = patternWithJoint(name, joints[joint]);
          pattern && found[*pattern].size() == joint) {
        found[*pattern].push_back(name);
      }
    }
  }
  for (auto& [pattern, members] : found) {
    if (members.size() == joints.size()) {
      families.push_back({pattern, std::move(members)});
    }
  }
}

void addFamiliesByNumber(const std::vector<std::string>& names, const JointOrder& joints,
                         std::vector<ChannelFamily>& families) {
  std::map<std::pair<std::string, std::string>, std::map<double, std::string>> found;
  for (const std::string& name : names) {
    for (auto from = name.find_first_of(digitLetters); from != std::string::npos;) {
      const std::size_t to = std::min(name.find_first_not_of(digitLetters, from), name.size());
      found[{name.substr(0, from), name.substr(to)}][parseNumber(name.substr(from, to - from)).value_or(0)] =
          name;
      from = name.find_first_of(digitLetters, to);
    }
  }
  for (const auto& [around, byNumber] : found) {
    const double first = byNumber.begin()->first;
    const std::vector<std::string>& order =
        byNumber.size() == joints.listed.size() ? joints.listed : joints.all;
    if (first > 1 || byNumber.size() != order.size() ||
        byNumber.rbegin()->first - first + 1 != static_cast<double>(order.size())) {
      continue;
    }
    ChannelFamily family{around.first + (first == 0 ? "{n}" : "{n+1}") + around.second};
    for (const std::string& joint : joints.listed) {
      if (const auto own =
              byNumber.find(first + static_cast<double>(std::ranges::find(order, joint) - order.begin()));
          own != byNumber.end()) {
        family.members.push_back(own->second);
      }
    }
    // Names such as "joint3" are the better evidence, and may be in another order than their numbers.
    if (family.members.size() == joints.listed.size() &&
        std::ranges::none_of(families, [&](const ChannelFamily& other) {
          return std::ranges::count(other.members, family.members.front()) > 0 &&
                 other.pattern.find("{joint}") != std::string::npos;
        })) {
      families.push_back(std::move(family));
    }
  }
}

}  // namespace

std::vector<ChannelFamily> familiesIn(const std::vector<std::string>& names, const JointOrder& joints) {
  std::vector<ChannelFamily> families;
  addFamiliesByName(names, joints.listed, families);
  addFamiliesByNumber(names, joints, families);
  if (joints.all.size() == 1) {
    families.clear();
    for (const std::string& name : names) {
      families.push_back({name, {name}});
    }
  }
  return families;
}

ChannelFamily familyOf(const std::string& pattern, const Recording& recording, const JointOrder& order) {
  const std::vector<std::string>& joints = order.listed;
  const auto numbered = [&](std::size_t place) {
    return boost::replace_all_copy(boost::replace_all_copy(pattern, "{n}", std::to_string(place)), "{n+1}",
                                   std::to_string(place + 1));
  };
  if (const std::string next = numbered(joints.size());
      !order.isStated && next != pattern && lookUpChannel(recording, next) != nullptr) {
    throw InputError(
        fmt::format("the log also has {}, and the model only {} joints to drive. List them with --joints, in "
                    "the log's order",
                    inQuotes(next), joints.size()));
  }
  ChannelFamily family{pattern};
  for (std::size_t place = 0; place < joints.size(); ++place) {
    std::string name = numbered(place);
    boost::replace_all(name, "{joint}", joints[place]);
    if (joints[place].ends_with("_joint") && lookUpChannel(recording, name) == nullptr) {
      boost::replace_first(name, joints[place], joints[place].substr(0, joints[place].rfind('_')));
    }
    name = uniqueNameOf(recording, findChannel(recording, name));
    if (std::ranges::count(family.members, name) > 0) {
      throw InputError(
          fmt::format("gives every joint the channel {}. It needs {{n}} or {{joint}}", inQuotes(name)));
    }
    family.members.push_back(std::move(name));
  }
  return family;
}

}  // namespace twinbench

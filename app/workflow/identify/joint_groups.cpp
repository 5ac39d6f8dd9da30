#include "app/workflow/identify/joint_groups.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/study/varied_parameter.h"

namespace twinbench {
namespace {

/// The name with "*" for what lies before or after its first or its last separator.
std::string patternOf(const std::string& joint, bool atFirst, bool keepsStart) {
  const std::size_t at = atFirst ? joint.find_first_of("_-. ") : joint.find_last_of("_-. ");
  if (at == std::string::npos) {
    return joint;
  }
  return keepsStart ? joint.substr(0, at + 1) + '*' : '*' + joint.substr(at);
}

}  // namespace

std::vector<std::vector<std::string>> groupingsOf(const std::vector<std::string>& joints) {
  std::vector<std::vector<std::string>> ways;
  for (const auto& [atFirst, keepsStart] :
       {std::pair{true, false}, {true, true}, {false, false}, {false, true}}) {
    std::vector<std::string> patterns;
    for (const std::string& joint : joints) {
      addUnique(patterns, {patternOf(joint, atFirst, keepsStart)});
    }
    const auto hasOneGroup = [&](const std::string& joint) {
      return std::ranges::count_if(patterns,
                                   [&](const std::string& each) { return isAmongJoints(joint, each); }) == 1;
    };
    if (patterns.size() > 1 && patterns.size() < joints.size() && std::ranges::all_of(joints, hasOneGroup) &&
        std::ranges::count(ways, patterns) == 0) {
      ways.push_back(patterns);
    }
  }
  return ways;
}

}  // namespace twinbench

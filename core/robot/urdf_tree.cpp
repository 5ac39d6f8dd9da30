#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/robot/urdf.h"

namespace twinbench {
namespace {

[[noreturn]] void fail(const UrdfJoint& joint, const std::string& problem) {
  throw InputError(fmt::format("line {}: joint {} {}", joint.line, inQuotes(joint.name), problem));
}

template <class Item>
std::map<std::string, const Item*> byName(const std::vector<Item>& items, std::string_view kind) {
  std::map<std::string, const Item*> named;
  for (const Item& item : items) {
    if (!named.emplace(item.name, &item).second) {
      throw InputError(fmt::format("two {} are called {}", kind, inQuotes(item.name)));
    }
  }
  return named;
}

void checkMimics(const std::vector<UrdfJoint>& joints) {
  const std::map<std::string, const UrdfJoint*> named = byName(joints, "joints");
  for (const UrdfJoint& first : joints) {
    std::size_t steps = 0;
    for (const UrdfJoint* joint = &first; !joint->mimics.empty(); joint = named.at(joint->mimics)) {
      if (!named.contains(joint->mimics)) {
        fail(*joint, fmt::format("mimics {}, but there is no such joint. {}", inQuotes(joint->mimics),
                                 suggestion(joint->mimics, namesOf(joints))));
      }
      if (!named.at(joint->mimics)->isHingeOrSlide()) {
        fail(*joint, fmt::format("mimics {}, which neither turns nor slides", inQuotes(joint->mimics)));
      }
      if (++steps > joints.size()) {
        fail(*joint, "mimics itself, directly or through others");
      }
    }
  }
}

/// The links that no joint carries.
std::vector<std::string> rootsOf(const UrdfRobot& robot,
                                 const std::map<std::string, const UrdfLink*>& links) {
  std::map<std::string, std::string> carriers;
  for (const UrdfJoint& joint : robot.joints) {
    for (const std::string& link : {joint.parent, joint.child}) {
      if (!links.contains(link)) {
        fail(joint, fmt::format("names the link {}, but there is no such link. {}", inQuotes(link),
                                suggestion(link, namesOf(robot.links))));
      }
    }
    if (!carriers.emplace(joint.child, joint.name).second) {
      fail(joint, fmt::format("carries {}, which {} carries already. URDF cannot close a loop; MJCF can",
                              inQuotes(joint.child), inQuotes(carriers.at(joint.child))));
    }
  }
  std::vector<std::string> roots = namesOf(robot.links);
  std::erase_if(roots, [&](const std::string& link) { return carriers.contains(link); });
  return roots;
}

}  // namespace

void arrangeAsTree(UrdfRobot& robot) {
  checkMimics(robot.joints);
  const std::map<std::string, const UrdfLink*> links = byName(robot.links, "links");
  const std::vector<std::string> roots = rootsOf(robot, links);
  if (roots.size() > 1) {
    throw InputError(fmt::format("no joint connects the links {} and {}; a robot is one tree",
                                 inQuotes(roots[0]), inQuotes(roots[1])));
  }
  UrdfRobot tree{.meshFolder = robot.meshFolder};
  if (!roots.empty()) {
    tree.links.push_back(*links.at(roots.front()));
  }
  for (std::size_t parent = 0; parent < tree.links.size(); ++parent) {
    for (const UrdfJoint& joint : robot.joints) {
      if (joint.parent == tree.links[parent].name) {
        tree.joints.push_back(joint);
        tree.links.push_back(*links.at(joint.child));
      }
    }
  }
  const std::vector<std::string> reached = namesOf(tree.joints);
  for (const UrdfJoint& joint : robot.joints) {
    if (std::find(reached.begin(), reached.end(), joint.name) == reached.end()) {
      fail(joint, "hangs from a ring of links, and not from the base. URDF cannot close a loop; MJCF can");
    }
  }
  robot = std::move(tree);
}

}  // namespace twinbench

#include "storage/experiment/joint_tables.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "core/base/text.h"

namespace twinbench {

std::vector<TomlNode> jointTables(const TomlNode& list, const Mechanism& mechanism) {
  const std::vector<std::string> joints = namesOf(mechanism.joints());
  std::vector<TomlNode> tables;
  const auto add = [&](const TomlNode& table) {
    const auto earlier = std::ranges::find_if(
        tables, [&](const TomlNode& each) { return each.at("name").text() == table.at("name").text(); });
    if (earlier == tables.end()) {
      tables.push_back(table);
    } else {
      // An actuator and a state rule each other out.
      const bool keepsRole = table.find("state") == nullptr &&
                             (earlier->find("state") == nullptr || table.find("actuator") == nullptr);
      *earlier = keepsRole ? earlier->overlaidWith(table, "parameters") : table;
    }
  };
  std::set<std::string> named;
  for (const TomlNode& table : list.items()) {
    const std::string& name = table.at("name").text();
    if (name.find_first_of("*?") == std::string::npos || std::ranges::count(joints, name) > 0) {
      named.insert(name).second ? add(table) : tables.push_back(table);
      continue;
    }
    int place = 0;
    for (const std::string& joint : joints) {
      if (fnmatch(name.c_str(), joint.c_str(), 0) == 0) {
        add(table
                .withTexts({{"{n}", std::to_string(place)},
                            {"{n+1}", std::to_string(place + 1)},
                            {"{joint}", joint}})
                .withText("name", joint));
        ++place;
      }
    }
    if (place == 0) {
      table.at("name").fail("fits none of the model's joints. " + suggestion(name, joints));
    }
  }
  return tables;
}

}  // namespace twinbench

#include "tests/support/urdf_text.h"

#include <fmt/core.h>

#include "tests/support/rig.h"

namespace twinbench::test {

std::string urdfLink(const std::string& name, double mass, const std::string& centre,
                     const std::string& rest) {
  return fmt::format(
      "<link name='{}'><inertial><origin xyz='{}'/><mass value='{}'/><inertia ixx='0.01' iyy='0.01' "
      "izz='0.01'/>"
      "</inertial>{}</link>\n",
      name, centre, mass, rest);
}

std::string urdfJoint(const std::string& type, const std::string& parent, const std::string& child,
                      const std::string& origin, const std::string& rest, double limit) {
  return fmt::format(
      "<joint name='{2}_joint' type='{0}'><parent link='{1}'/><child link='{2}'/><origin "
      "xyz='{3}'/>{4}{5}{6}</joint>\n",
      type, parent, child, origin, rest, rest.find("<axis") == std::string::npos ? "<axis xyz='0 1 0'/>" : "",
      type == "revolute" || type == "prismatic" ? fmt::format("<limit lower='-{0}' upper='{0}'/>", limit)
                                                : "");
}

std::string urdfRobot(const std::string& content) {
  return "<?xml version='1.0'?>\n<robot name='test'>\n" + content + "</robot>\n";
}

std::string planarArm(int links, double limit) {
  std::string content = "<link name='link0'/>";
  for (int link = 1; link <= links; ++link) {
    const std::string name = fmt::format("link{}", link);
    content += urdfLink(name, 1, "0.15 0 0") + urdfJoint("revolute", fmt::format("link{}", link - 1), name,
                                                         link == 1 ? "0 0 0" : "0.3 0 0",
                                                         "<axis xyz='0 0 1'/>", limit);
  }
  return urdfRobot(content + "<link name='tip'/>" +
                   urdfJoint("fixed", fmt::format("link{}", links), "tip", "0.3 0 0"));
}

std::string gantry() {
  return urdfRobot("<link name='world'/>" + urdfLink("x") + urdfLink("y") + urdfLink("z") +
                   urdfJoint("prismatic", "world", "x", "0 0 1", "<axis xyz='1 0 0'/>", 0.5) +
                   urdfJoint("prismatic", "x", "y", "0 0 0", "", 0.5) +
                   urdfJoint("prismatic", "y", "z", "0 0 0", "<axis xyz='0 0 1'/>", 0.5));
}

std::string driven(const std::string& joint, const std::string& lines) {
  return fmt::format("\n[[joint]]\nname = '{}'\nactuator = 'pulse115'\n{}\n", joint, lines);
}

ExperimentBundle onRobot(const std::string& model, const std::string& text) {
  return bundleOf("[mechanism]\nmodel = 'robot.urdf'\n" + text, {{"robot.urdf", model}});
}

std::shared_ptr<const LoadedModel> modelOf(const std::string& text) {
  return readModel("robot.urdf", {},
                   [&](FileRole /*role*/, const std::string& name) {
                     return name == "robot.urdf" ? std::optional(Blob(text)) : std::nullopt;
                   },
                   {});
}

}  // namespace twinbench::test

#include "storage/experiment/design_file.h"

#include <fmt/core.h>

#include "core/base/text.h"
#include "storage/experiment/toml_node.h"
#include "storage/experiment/toml_text.h"

namespace twinbench {
namespace {

void read(const TomlNode& node, const FieldInfo& info, double& number) {
  number = node.quantity(info.unit.on(Motion::Rotary), info.range);
}

void read(const TomlNode& node, const FieldInfo& /*info*/, bool& flag) {
  flag = node.flag();
}

void read(const TomlNode& node, const FieldInfo& info, Vector3& vector) {
  if (node.items().size() != 3) {
    node.fail("must have three values: [x, y, z]");
  }
  for (int axis = 0; axis < 3; ++axis) {
    read(node.items()[axis], info, vector[axis]);
  }
}

std::string textOf(double number) {
  return tomlNumber(number);
}

std::string textOf(bool flag) {
  return flag ? "true" : "false";
}

std::string textOf(Vector3 vector) {
  return tomlVector(vector);
}

}  // namespace

PlatformDesign readDesign(std::string_view bytes, const std::string& file) {
  const TomlNode top = TomlNode::parse(bytes, file);
  if (top.find("mechanism") != nullptr) {
    throw InputError(file + ": is an experiment, and not a platform's design");
  }
  std::vector<std::string> keys;
  for (const DesignField& field : designFields()) {
    keys.emplace_back(field.info.name);
  }
  top.allowOnly(keys);
  PlatformDesign design;
  for (const DesignField& field : designFields()) {
    if (field.info.is(Required) || top.find(field.info.name) != nullptr) {
      std::visit([&](auto member) { read(top.at(field.info.name), field.info, design.*member); },
                 field.member);
    }
  }
  locateErrors(file, [&] { return geometryOf(design); });
  return design;
}

std::string writeDesign(const PlatformDesign& design) {
  std::string text = "# A Stewart platform, in metres, radians and kilograms.\n";
  for (const DesignField& field : designFields()) {
    text += fmt::format("{} = {}\n", field.info.name,
                        std::visit([&](auto member) { return textOf(design.*member); }, field.member));
  }
  return text;
}

bool namesADesign(const std::string& path) {
  return lowerCase(path).ends_with(".toml");
}

}  // namespace twinbench

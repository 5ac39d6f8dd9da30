#include "storage/experiment/datasheet_file.h"

#include "storage/experiment/toml_node.h"
#include "storage/experiment/toml_text.h"
#include "storage/file/files.h"
#include "storage/file/snapshot.h"

namespace twinbench {
namespace {

/// As it would be typed into the form, with a choice spelt as its key lists it.
std::string textOf(const TomlNode& leaf, const ParameterInfo& info) {
  if (!info.choices.empty()) {
    return info.format(leaf.parameter(info, Motion::Rotary), Motion::Rotary);
  }
  return leaf.isText() ? leaf.text() : tomlNumber(leaf.quantity(""));
}

}  // namespace

DatasheetForm readDatasheet(const std::string& path) {
  const TomlNode top = TomlNode::parse(readFile(path, maxBytesOf(FileRole::Parameters)), path);
  DatasheetForm form{.name = top.textOr("name", stemOf(path))};
  for (const TomlNode* leaf : top.leaves()) {
    if (leaf->key() != "name") {
      const ParameterInfo* info = locateErrors(leaf->place(), [&] { return &datasheetKey(leaf->key()); });
      form.entries[info->path] = {textOf(*leaf, *info), leaf->place()};
    }
  }
  return form;
}

}  // namespace twinbench

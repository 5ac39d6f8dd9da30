#include "core/export/xml_edits.h"

#include <fmt/format.h>

#include <sstream>

namespace twinbench::xml {

void set(pugi::xml_node node, const char* name, std::string_view value) {
  pugi::xml_attribute attribute = node.attribute(name);
  (attribute.empty() ? node.append_attribute(name) : attribute).set_value(std::string(value).c_str());
}

void set(pugi::xml_node node, const char* name, double value) {
  set(node, name, fmt::format("{}", value));
}

void set(pugi::xml_node node, const char* name, std::span<const double> values) {
  set(node, name, fmt::format("{}", fmt::join(values, " ")));
}

pugi::xml_node add(pugi::xml_node parent, const char* name,
                   std::initializer_list<std::pair<const char*, std::string_view>> attributes) {
  const pugi::xml_node node = parent.append_child(name);
  for (const auto& [key, value] : attributes) {
    set(node, key, value);
  }
  return node;
}

pugi::xml_node section(pugi::xml_node parent, const char* name) {
  const pugi::xml_node found = parent.child(name);
  return found.empty() ? parent.append_child(name) : found;
}

std::string textOf(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, "  ", pugi::format_indent | pugi::format_no_declaration);
  return text.str();
}

}  // namespace twinbench::xml

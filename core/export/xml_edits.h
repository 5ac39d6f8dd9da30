#pragma once

// Small steps in editing XML, for this folder alone.

#include <pugixml.hpp>
#include <span>
#include <string>

namespace twinbench::xml {

/// Adds the attribute if need be. A number keeps all its digits, whatever the locale.
void set(pugi::xml_node node, const char* name, std::string_view value);
void set(pugi::xml_node node, const char* name, double value);
void set(pugi::xml_node node, const char* name, std::span<const double> values);

/// Adds an element with these attributes.
pugi::xml_node add(pugi::xml_node parent, const char* name,
                   std::initializer_list<std::pair<const char*, std::string_view>> attributes = {});
/// The first child of that name, which is added if there is none.
pugi::xml_node section(pugi::xml_node parent, const char* name);

std::string textOf(const pugi::xml_document& document);

}  // namespace twinbench::xml

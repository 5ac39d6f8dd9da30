#include "core/export/corrected_urdf.h"

#include <fmt/core.h>

#include <array>
#include <sstream>

#include "core/base/text.h"
#include "core/export/xml_edits.h"
#include "core/mechanism/body_parameters.h"

namespace twinbench {
namespace {

void correctCentre(pugi::xml_node inertial, const std::string& prefix, const ParameterValues& values) {
  std::array<double, 3> centre{};
  std::string_view stated = inertial.child("origin").attribute("xyz").value();
  bool isMoved = false;
  for (std::size_t axis = 0; axis < centre.size(); ++axis) {
    stated = trim(stated);
    centre.at(axis) = takeNumber(stated).value_or(0);
    if (const auto own = values.find(prefix + "com_" + "xyz"[axis]); own != values.end()) {
      centre.at(axis) = own->second;
      isMoved = true;
    }
  }
  if (isMoved) {
    xml::set(xml::section(inertial, "origin"), "xyz", centre);
  }
}

/// The tensor is in the link's frame, so the inertial frame is no longer turned.
void correctTensor(pugi::xml_node inertial, const std::string& prefix, const ParameterValues& values) {
  constexpr std::array attributes{"ixx", "iyy", "izz", "ixy", "ixz", "iyz"};
  if (values.contains(prefix + std::string(inertiaNames.front()))) {
    xml::section(inertial, "origin").remove_attribute("rpy");
    for (std::size_t i = 0; i < attributes.size(); ++i) {
      xml::set(xml::section(inertial, "inertia"), attributes.at(i),
               values.at(prefix + std::string(inertiaNames.at(i))));
    }
  }
}

}  // namespace

std::optional<std::string> correctedUrdf(std::string_view text, const ParameterValues& values) {
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size(), pugi::parse_full | pugi::parse_ws_pcdata);
  const pugi::xml_node robot = document.child("robot");
  if (robot.empty()) {
    return std::nullopt;
  }
  const auto take = [&](const std::string& path, pugi::xml_node parent, const char* element,
                        const char* attribute) {
    if (const auto own = values.find(path); own != values.end()) {
      xml::set(xml::section(parent, element), attribute, own->second);
    }
  };
  for (const pugi::xml_node link : robot.children("link")) {
    const std::string prefix = fmt::format("body.{}.", link.attribute("name").value());
    take(prefix + "mass", link.child("inertial"), "mass", "value");
    correctCentre(link.child("inertial"), prefix, values);
    correctTensor(link.child("inertial"), prefix, values);
  }
  for (const pugi::xml_node joint : robot.children("joint")) {
    for (const char* end : {"lower", "upper"}) {
      take(fmt::format("joint.{}.{}", joint.attribute("name").value(), end), joint, "limit", end);
    }
  }
  std::ostringstream corrected;
  document.save(corrected, "", pugi::format_raw | pugi::format_no_declaration);
  return corrected.str();
}

}  // namespace twinbench

#include "core/robot/urdf_element.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "core/base/text.h"

namespace twinbench {
namespace {

bool isMacro(pugi::xml_node node) {
  const auto attributes = node.attributes();
  return std::string_view(node.name()).starts_with("xacro:") ||
         std::any_of(attributes.begin(), attributes.end(), [](pugi::xml_attribute attribute) {
           const std::string_view value = attribute.value();
           return value.find("${") != std::string_view::npos || value.find("$(arg") != std::string_view::npos;
         });
}

}  // namespace

std::string rootElementOf(std::string_view text) {
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size(), pugi::parse_minimal, pugi::encoding_utf8);
  return document.document_element().name();
}

bool holdsMacros(std::string_view text) {
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size(), pugi::parse_minimal, pugi::encoding_utf8);
  return !document.find_node(isMacro).empty();
}

UrdfDocument::UrdfDocument(std::string_view text, const std::string& file) {
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    lineEnds_.push_back(static_cast<std::ptrdiff_t>(at));
  }
  const pugi::xml_parse_result result =
      document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    throw InputError(
        fmt::format("line {}: is not valid XML: {}", lineAt(result.offset), result.description()));
  }
  refuseMacros(file);
  if (const std::string_view root = document_.document_element().name(); root != "robot") {
    throw InputError(fmt::format("is {}; a model must be URDF, SDF or MJCF",
                                 root == "sdf" ? "an SDF file that was not converted" : "a mesh"));
  }
}

void UrdfDocument::refuseMacros(const std::string& file) const {
  if (const pugi::xml_node macro = document_.find_node(isMacro)) {
    const std::string stem = file.substr(0, file.find('.', 1));
    throw InputError(
        fmt::format("line {}: this is a xacro file, and the program xacro is not on the PATH. Source ROS or "
                    "`pip install xacro`, "
                    "and open it again. Or run elsewhere: xacro '{}' > '{}_expanded.urdf'",
                    lineAt(macro.offset_debug()), file, stem));
  }
}

std::size_t UrdfDocument::lineAt(std::ptrdiff_t offset) const {
  return 1 + static_cast<std::size_t>(std::lower_bound(lineEnds_.begin(), lineEnds_.end(), offset) -
                                      lineEnds_.begin());
}

UrdfDocument::Element UrdfDocument::root() {
  return {*this, document_.document_element()};
}

void UrdfDocument::countIgnored(pugi::xml_node node, std::map<std::string, int>& counts) const {
  for (const pugi::xml_attribute attribute : node.attributes()) {
    const std::string_view name = attribute.name();
    if (!read_.contains(attribute.internal_object()) && name != "name" && node.parent() != document_) {
      ++counts[fmt::format("<{} {}>", node.name(), name)];
    }
  }
  for (const pugi::xml_node child : node.children()) {
    if (read_.contains(child.internal_object())) {
      countIgnored(child, counts);
    } else if (child.type() == pugi::node_element) {
      ++counts[fmt::format("<{}>", child.name())];
    }
  }
}

Warnings UrdfDocument::remarks() const {
  Warnings remarks;
  if (decimalCommaLine_ > 0) {
    remarks.push_back(
        Finding::note("model-repaired", "",
                      fmt::format("line {}: commas in numbers are read as decimal commas, from here on.",
                                  decimalCommaLine_)));
  }
  std::map<std::string, int> counts;
  countIgnored(document_.document_element(), counts);
  std::vector<std::string> ignored;
  ignored.reserve(counts.size());
  for (const auto& [what, count] : counts) {
    ignored.push_back(count == 1 ? what : fmt::format("{} ({})", what, count));
  }
  if (!ignored.empty()) {
    remarks.push_back(Finding::note(
        "model-ignored", "",
        fmt::format("ignored {}.{}", join(ignored),
                    counts.contains("<limit effort>") ? " The actuators' own torque and speed limits apply; "
                                                        "only generic-joint defaults to the model's."
                                                      : "")));
  }
  return remarks;
}

double UrdfDocument::Element::hint(const char* attribute) const {
  std::string text = node_.attribute(attribute).value();
  std::ranges::replace(text, ',', '.');
  return parseNumber(trim(text)).value_or(0.0);
}

UrdfDocument::Element::Element(UrdfDocument& document, pugi::xml_node node)
    : document_(&document), node_(node) {
  document.read_.insert(node.internal_object());
}

std::vector<UrdfDocument::Element> UrdfDocument::Element::children(const char* name) const {
  std::vector<Element> found;
  for (const pugi::xml_node node : node_.children(name)) {
    found.emplace_back(*document_, node);
  }
  return found;
}

std::string UrdfDocument::Element::text(const char* attribute) const {
  document_->read_.insert(node_.attribute(attribute).internal_object());
  return std::string(trim(node_.attribute(attribute).value()));
}

std::string UrdfDocument::Element::requiredText(const char* attribute) const {
  std::string value = text(attribute);
  if (value.empty()) {
    fail(fmt::format("needs the attribute {}", inQuotes(attribute)));
  }
  return value;
}

std::vector<double> UrdfDocument::Element::numbers(const char* attribute, std::size_t count) const {
  const std::string value = requiredText(attribute);
  std::vector<double> found;
  std::istringstream words(value);
  for (std::string word; words >> word;) {
    if (word.ends_with(',')) {
      word.pop_back();
    }
    // CAD exporters write numbers as the computer's language does.
    if (const std::size_t comma = word.find(','); comma != std::string::npos) {
      word[comma] = '.';
      if (document_->decimalCommaLine_ == 0) {
        document_->decimalCommaLine_ = line();
      }
    }
    found.push_back(parseNumber(word).value_or(unlimited));
  }
  if (found.size() != count ||
      !std::all_of(found.begin(), found.end(), [](double number) { return std::isfinite(number); })) {
    fail(fmt::format("{} = {} must be {}", attribute, inQuotes(value),
                     count == 1 ? "a finite number" : fmt::format("{} numbers with spaces between", count)));
  }
  return found;
}

double UrdfDocument::Element::number(const char* attribute, std::optional<double> fallback,
                                     const Range& range) const {
  const double value = fallback && text(attribute).empty() ? *fallback : numbers(attribute, 1).front();
  if (!range.contains(value)) {
    fail(fmt::format("{} = {:g} must be {}", attribute, value, range.describe("")));
  }
  return value;
}

Vector3 UrdfDocument::Element::vector(const char* attribute, std::optional<Vector3> fallback) const {
  return fallback && text(attribute).empty() ? *fallback : Vector3::from(numbers(attribute, 3).data());
}

void UrdfDocument::Element::fail(const std::string& problem) const {
  const std::string_view name = node_.attribute("name").value();
  throw InputError(fmt::format("line {}: <{}>{} {}", line(), node_.name(),
                               name.empty() ? "" : ' ' + inQuotes(name), problem));
}

}  // namespace twinbench

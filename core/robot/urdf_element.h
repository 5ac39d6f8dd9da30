#pragma once

#include <map>
#include <pugixml.hpp>
#include <set>

#include "core/base/parameter.h"
#include "core/robot/urdf.h"

namespace twinbench {

/// A parsed URDF file. It keeps track of what has been read, and so can tell what was ignored.
class UrdfDocument {
 public:
  class Element;

  /// Throws InputError if it is not XML, is another format, or holds xacro macros.
  UrdfDocument(std::string_view text, const std::string& file);

  Element root();

  /// Sentences on what was read leniently, and on the elements and attributes that nothing has asked for.
  [[nodiscard]] Warnings remarks() const;

 private:
  [[nodiscard]] std::size_t lineAt(std::ptrdiff_t offset) const;
  void refuseMacros(const std::string& file) const;
  void countIgnored(pugi::xml_node node, std::map<std::string, int>& counts) const;

  std::vector<std::ptrdiff_t> lineEnds_;
  pugi::xml_document document_;
  std::set<const void*> read_;
  std::size_t decimalCommaLine_ = 0;
};

/// One element, or an absent one. Each function throws InputError with the line.
class UrdfDocument::Element {
 public:
  Element(UrdfDocument& document, pugi::xml_node node);

  explicit operator bool() const { return !node_.empty(); }
  [[nodiscard]] std::size_t line() const { return document_->lineAt(node_.offset_debug()); }

  [[nodiscard]] Element child(const char* name) const { return {*document_, node_.child(name)}; }
  [[nodiscard]] std::vector<Element> children(const char* name) const;

  /// Empty if there is no such attribute.
  [[nodiscard]] std::string text(const char* attribute) const;
  [[nodiscard]] std::string requiredText(const char* attribute) const;
  /// With no fallback, it is required.
  [[nodiscard]] double number(const char* attribute, std::optional<double> fallback = {},
                              const Range& range = anyNumber()) const;
  /// A number that few experiments need, so it still counts as ignored, and is 0 if it is absent or
  /// unreadable.
  [[nodiscard]] double hint(const char* attribute) const;
  [[nodiscard]] Vector3 vector(const char* attribute, std::optional<Vector3> fallback = {}) const;
  [[nodiscard]] std::vector<double> numbers(const char* attribute, std::size_t count) const;

  [[noreturn]] void fail(const std::string& problem) const;

 private:
  UrdfDocument* document_;
  pugi::xml_node node_;
};

}  // namespace twinbench

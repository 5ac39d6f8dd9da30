#pragma once

#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/units.h"

namespace twinbench {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The values that a number may take. It is finite unless `orUnlimited()` says otherwise.
struct Range {
  double low = -unlimited;
  double high = unlimited;
  bool excludesLow = false;
  bool allowsUnlimited = false;
  bool wholeOnly = false;

  [[nodiscard]] constexpr Range orUnlimited() const { return {low, high, excludesLow, true, wholeOnly}; }
  [[nodiscard]] constexpr Range whole() const { return {low, high, excludesLow, allowsUnlimited, true}; }
  [[nodiscard]] constexpr Range upTo(double max) const { return {low, max, excludesLow, false, wholeOnly}; }

  [[nodiscard]] bool contains(double value) const;
  /// For example "above 0 Ω".
  [[nodiscard]] std::string describe(std::string_view siUnit) const;
  /// Returns `value`, or throws an InputError that says what is allowed.
  [[nodiscard]] double check(double value, std::string_view siUnit) const;
};

constexpr Range anyNumber() {
  return {};
}
constexpr Range atLeast(double low) {
  return {.low = low};
}
constexpr Range above(double low) {
  return {.low = low, .excludesLow = true};
}

enum FieldTrait : unsigned {
  Required = 1,    ///< There is no sensible default.
  FixedInRun = 2,  ///< It shapes the run, so it cannot change while one is going.
  Effect = 4,      ///< It belongs to an effect, which costs nothing while all such are at their defaults.
};

/// What is declared about one member of a parameter struct.
struct FieldInfo {
  std::string_view name;
  std::string_view label;  ///< Its one name for people, the same in every kind, and clear without its group.
  Unit unit = unit::none;
  Range range;
  std::string_view help;
  double typical = 1.0;       ///< The size of value that a slider covers when it has nothing else to go by.
  unsigned traits = 0;        ///< A sum of FieldTrait.
  std::string_view modes;     ///< The control modes that use it, between spaces; empty for all.
  std::string_view choices;   ///< An enumeration's names in order, between spaces; empty for a number.
  std::string_view synonyms;  ///< Other names in common use, in lower case and between commas.

  [[nodiscard]] constexpr bool is(FieldTrait trait) const { return (traits & trait) != 0; }
};

/// One parameter of a model. Every value is a double in SI; a choice is its index.
struct ParameterInfo : FieldInfo {
  std::string path;
  double defaultValue = 0.0;

  [[nodiscard]] std::vector<std::string> choiceNames() const;
  [[nodiscard]] bool isUsedInMode(std::string_view mode) const;
  /// Whether each word of `filter` is part of its path, its label or a synonym, whatever the case.
  [[nodiscard]] bool matches(std::string_view filter) const;
  /// Reads a choice's name, or a number with or without a unit, and checks it. Throws InputError.
  [[nodiscard]] double parse(std::string_view text, Motion motion) const;
  /// A choice's name, or the value with its unit.
  [[nodiscard]] std::string format(double value, Motion motion) const;
};

/// Whether `word` is one of `words`, which stand between spaces.
bool isAmongWords(std::string_view word, std::string_view words);

/// Values by path.
using ParameterValues = std::map<std::string, double, std::less<>>;

/// Null if there is none with this path.
const ParameterInfo* findParameter(const std::vector<ParameterInfo>& parameters, std::string_view path);

/// A sentence for the end of an error about `path`: the one parameter that has it as a synonym, or else as
/// `suggestion` gives it.
std::string suggestParameter(const std::vector<ParameterInfo>& parameters, std::string_view path);

std::vector<std::string> pathsOf(const std::vector<ParameterInfo>& parameters);

}  // namespace twinbench

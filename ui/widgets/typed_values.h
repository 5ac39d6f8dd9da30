#pragma once

// Numbers and points as people type them into a field. Each reader throws InputError, which starts with
// `label`.

#include <QString>
#include <optional>

#include "core/base/error.h"
#include "core/base/geometry.h"
#include "core/base/parameter.h"

namespace twinbench {

/// A value in SI, written in `shownUnit` with that unit.
QString shownValue(std::optional<double> value, std::string_view shownUnit, std::string_view siUnit);
QString shownVector(std::optional<Vector3> vector, std::string_view shownUnit, std::string_view siUnit);

/// In SI; nothing for a blank. A bare number is in SI, as everywhere.
std::optional<double> typedValue(const QString& label, const QString& text, std::string_view siUnit,
                                 const Range& range);

/// Three numbers between commas, semicolons or spaces. A unit after the last counts for all that have none.
std::optional<Vector3> typedVector(const QString& label, const QString& text, std::string_view siUnit);

/// Any count of numbers, written as for `typedVector`; none for a blank.
std::vector<double> typedList(const QString& label, const QString& text, std::string_view siUnit,
                              const Range& range);

/// Refuses a blank.
template <class Value>
Value required(const QString& label, const std::optional<Value>& value) {
  if (!value) {
    throw InputError(label.toStdString() + ": needs a value");
  }
  return *value;
}

}  // namespace twinbench

#include "ui/widgets/typed_values.h"

#include <QLocale>
#include <QRegularExpression>

#include "core/base/text.h"
#include "core/task/task.h"
#include "ui/document/qt_text.h"
#include "ui/widgets/fields.h"

namespace twinbench {
namespace {

bool hasDecimalComma() {
  return QLocale().decimalPoint() == ",";
}

QString digitsOf(double value, std::string_view shownUnit, std::string_view siUnit) {
  return QString::number(value / conversionFactor(shownUnit, siUnit) + 0.0, 'g', 9);
}

QStringList typedNumbers(const QString& text) {
  const QString beforeNumber = R"(\s+(?=[-+.\d]))";
  const QRegularExpression separator((hasDecimalComma() ? R"(\s*;\s*|,\s+|)" : R"(\s*[;,]\s*|)") +
                                     beforeNumber);
  return text.trimmed().split(separator);
}

}  // namespace

QString shownValue(std::optional<double> value, std::string_view shownUnit, std::string_view siUnit) {
  return value ? (digitsOf(*value, shownUnit, siUnit) + ' ' + toQt(displayUnit(shownUnit))).trimmed()
               : QString();
}

QString shownVector(std::optional<Vector3> vector, std::string_view shownUnit, std::string_view siUnit) {
  if (!vector) {
    return {};
  }
  return QStringList{digitsOf(vector->x, shownUnit, siUnit), digitsOf(vector->y, shownUnit, siUnit),
                     shownValue(vector->z, shownUnit, siUnit)}
      .join(hasDecimalComma() ? "; " : ", ");
}

std::optional<double> typedValue(const QString& label, const QString& text, std::string_view siUnit,
                                 const Range& range) {
  if (text.trimmed().isEmpty()) {
    return std::nullopt;
  }
  return locateErrors(label.toStdString(),
                      [&] { return range.check(parseQuantity(typedNumber(text), siUnit), siUnit); });
}

std::optional<Vector3> typedVector(const QString& label, const QString& text, std::string_view siUnit) {
  if (text.trimmed().isEmpty()) {
    return std::nullopt;
  }
  const QStringList parts = typedNumbers(text);
  if (parts.size() != 3) {
    throw InputError(label.toStdString() + ": must be three numbers, such as " +
                     shownVector(Vector3{0.4, 0, 0.2}, siUnit, siUnit).toStdString());
  }
  const std::vector<double> values =
      typedList(label, text, siUnit, siUnit == "rad" ? angleRange : coordinateRange);
  return Vector3{values[0], values[1], values[2]};
}

std::vector<double> typedList(const QString& label, const QString& text, std::string_view siUnit,
                              const Range& range) {
  std::vector<double> values;
  if (text.trimmed().isEmpty()) {
    return values;
  }
  const QStringList parts = typedNumbers(text);
  const std::string last = typedNumber(parts.back());
  std::string_view unit = last;
  takeNumber(unit);
  for (const QString& part : parts) {
    const bool bare = parseNumber(typedNumber(part)).has_value();
    values.push_back(
        required(label, typedValue(label, part + (bare ? toQt(unit) : QString()), siUnit, range)));
  }
  return values;
}

}  // namespace twinbench

#include "core/base/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/base/units.h"

namespace twinbench {
namespace {

constexpr const char* noValue = "–";
constexpr double roundsToOne = 0.9995;  // From here on, three digits read "1.00".

}  // namespace

std::string formatDigits(double value) {
  const double size = std::abs(value);
  if (size == 0 || std::isnan(size)) {
    return size == 0 ? "0" : noValue;
  }
  if (std::isinf(size)) {
    return value > 0 ? "∞" : "-∞";
  }
  if (size < 1e-3 || size >= 1e6) {
    return fmt::format("{:.1e}", value);
  }
  return fmt::format("{:.{}f}", value, std::clamp(2 - static_cast<int>(std::floor(std::log10(size))), 0, 4));
}

FigureUnit FigureUnit::suiting(double size, std::string_view siUnit) {
  if (siUnit == "m" && size != 0 && size < 1e-4 * roundsToOne) {
    return {1e6, "µm"};
  }
  if (size < roundsToOne && (siUnit == "rad" || siUnit == "m" || siUnit == "s")) {
    return {1e3, "m" + std::string(siUnit)};
  }
  return {1.0, displayUnit(siUnit)};
}

std::string formatFigure(std::optional<double> value, std::string_view siUnit) {
  if (!value) {
    return noValue;
  }
  if (siUnit.empty()) {
    return fmt::format("{:.1f} %", 100 * *value + 0.0);  // Adding zero turns −0 into 0.
  }
  const FigureUnit unit = FigureUnit::suiting(std::abs(*value), siUnit);
  return formatDigits(unit.scale * *value) + ' ' + unit.symbol;
}

std::string formatCoverage(std::optional<double> fraction) {
  constexpr double rounding = 1e-6;  // So that 0.29, which is a little less as a double, reads 29 %.
  return fraction ? fmt::format("{:.0f} %", std::floor(100 * *fraction + rounding)) : noValue;
}

double roundToDigits(double value, int digits) {
  return parseNumber(fmt::format("{:.{}g}", value, digits)).value_or(value) + 0.0;
}

}  // namespace twinbench

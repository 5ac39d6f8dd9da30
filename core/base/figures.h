#pragma once

// Results as people read them. `formatQuantity` is for values that they may type again.

#include <optional>
#include <string>
#include <string_view>

namespace twinbench {

/// Three significant digits, with an exponent only below 0.001 and from a million on; "∞" for infinity.
std::string formatDigits(double value);

/// The unit in which figures of this size read best: mrad, mm, µm or ms where that suits, and else the SI
/// unit.
struct FigureUnit {
  double scale = 1.0;  ///< From SI.
  std::string symbol;

  static FigureUnit suiting(double size, std::string_view siUnit);
};

/// `formatDigits` in the unit that suits the value, as in "12.3 mrad". A value with no unit is a fraction,
/// and is given in per cent. No value is a dash.
std::string formatFigure(std::optional<double> value, std::string_view siUnit);

/// A fraction in whole per cent, rounded down, so that 100 % means all of it. No value is a dash.
std::string formatCoverage(std::optional<double> fraction);

/// The nearest number that has only `digits` significant decimal digits. It is never −0.
double roundToDigits(double value, int digits);

}  // namespace twinbench

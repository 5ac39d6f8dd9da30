#include "ui/widgets/slider_scale.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/figures.h"
#include "core/base/text.h"

namespace twinbench {

SliderScale::SliderScale(const FieldInfo& info, double baseValue)
    : range_(info.range),
      base_(baseValue),
      linear_(range_.wholeOnly || range_.low < 0 || range_.high <= 10 * info.typical) {
  const double centre = std::isfinite(baseValue) && baseValue != 0 ? std::abs(baseValue) : info.typical;
  low_ = std::max(range_.low, linear_ ? -2 * centre : centre / 10);
  high_ = std::min(range_.high, (linear_ ? 2 : 10) * centre);
}

double SliderScale::valueAt(int position) const {
  if (position == positionOf(base_)) {
    return base_;
  }
  if (position == 0 && !linear_ && range_.contains(0)) {
    return 0.0;
  }
  if (position == steps && range_.allowsUnlimited) {
    return unlimited;
  }
  const double fraction = static_cast<double>(position) / steps;
  const double value = linear_ ? low_ + fraction * (high_ - low_) : low_ * std::pow(high_ / low_, fraction);
  const double rounded = range_.wholeOnly ? std::round(value) : roundToDigits(value, 3);
  return std::clamp(rounded, range_.low, range_.high);
}

int SliderScale::positionOf(double value) const {
  const double kept = std::clamp(value, low_, high_);
  const double fraction =
      linear_ ? (kept - low_) / (high_ - low_) : std::log(kept / low_) / std::log(high_ / low_);
  return static_cast<int>(std::lround(fraction * steps));
}

}  // namespace twinbench

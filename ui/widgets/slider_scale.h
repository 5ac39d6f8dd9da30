#pragma once

#include "core/base/parameter.h"

namespace twinbench {

/// Maps a slider's positions to a parameter's values. A magnitude runs from a tenth of its base value to ten
/// times it, logarithmically, with zero and "unlimited" at the ends where they are allowed. Whole, signed and
/// narrowly bounded numbers run linearly.
class SliderScale {
 public:
  static constexpr int steps = 200;

  SliderScale(const FieldInfo& info, double baseValue);

  /// Within the parameter's range, and rounded to three significant digits.
  [[nodiscard]] double valueAt(int position) const;
  [[nodiscard]] int positionOf(double value) const;

 private:
  Range range_;
  double base_;
  bool linear_;
  double low_;
  double high_;
};

}  // namespace twinbench

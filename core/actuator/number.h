#pragma once

// The kernel is written once, without branches, for a number type T: a double, or a pack of SIMD lanes.
// T is constructible from a double and has + - * /, and comparisons that give a mask with && || and !.
// A pack supplies its own select, squareRoot and roundToEven, which argument-dependent lookup finds.

#include <cmath>

namespace twinbench {

inline double select(bool condition, double ifTrue, double ifFalse) {
  return condition ? ifTrue : ifFalse;
}

inline double squareRoot(double value) {
  return std::sqrt(value);
}

inline double roundToEven(double value) {
  return std::rint(value);
}

/// `value` limited to ±`limit`. NaN passes through, so that a diverged run is not hidden.
template <class T>
T clip(T value, T limit) {
  return select(value > limit, limit, select(value < -limit, -limit, value));
}

/// Whether `clip` changes `value`.
template <class T>
auto exceeds(T value, T limit) {
  return value > limit || value < -limit;
}

}  // namespace twinbench

#pragma once

#include <cmath>

// The kernel is written once, without branches, for a number type T: a double, or a pack of SIMD lanes.
// T is constructible from a double and has + - * /, and comparisons that give a mask with && || and !.
// A pack supplies its own select, sqrt and nearbyint, which argument-dependent lookup finds.

namespace twinbench {

inline double select(bool condition, double ifTrue, double ifFalse) {
  return condition ? ifTrue : ifFalse;
}

template <class T>
T squareRoot(T value) {
  using std::sqrt;
  return sqrt(value);
}

template <class T>
T roundToEven(T value) {
  return nearbyint(value);
}

inline double roundToEven(double value) {
  return std::rint(value);
}

/// Whether the condition holds in any lane. It may only skip work that would change no result. A mask that
/// has no `any` of its own counts as true.
template <class Mask>
bool inAnyLane(Mask condition) {
  if constexpr (requires { any(condition); }) {
    return any(condition);
  } else {
    return true;
  }
}

inline bool inAnyLane(bool condition) {
  return condition;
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

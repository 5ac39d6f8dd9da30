#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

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

template <class T>
T larger(T a, T b) {
  return select(a < b, b, a);
}

template <class T>
T smaller(T a, T b) {
  return select(b < a, b, a);
}

template <class T>
T magnitude(T value) {
  return larger(value, -value);
}

template <class T>
T signOf(T value) {
  return select(value > T(0.0), T(1.0), select(value < T(0.0), T(-1.0), T(0.0)));
}

/// A kernel keeps a switch as a number, so that it can differ from lane to lane.
constexpr double flagOf(bool on) {
  return on ? 1.0 : 0.0;
}

template <class T>
auto isOn(T flag) {
  return flag > T(0.0);
}

constexpr double inverseOrZero(double value) {
  return value > 0 ? 1 / value : 0.0;
}

/// `select` on each number of a flat struct of T.
template <class T, class Mask, class Flat>
Flat selectEach(Mask condition, const Flat& ifTrue, const Flat& ifFalse) {
  using Numbers = std::array<T, sizeof(Flat) / sizeof(T)>;
  auto chosen = std::bit_cast<Numbers>(ifTrue);
  const auto others = std::bit_cast<Numbers>(ifFalse);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    chosen[i] = select(condition, chosen[i], others[i]);
  }
  return std::bit_cast<Flat>(chosen);
}

// The library's functions do not round alike in a lane and alone, so `exponential` and `sineOfTurns` use only
// arithmetic.

/// e^x = (e^(x/64))⁶⁴, by a Taylor series of order 7 and six squarings, with x clamped to ±40. Its relative
/// error is 1e-14 at ±1, and 1e-4 at the ends.
template <class T>
T exponential(T x) {
  const T y = clip(x, T(40.0)) * T(1.0 / 64);
  T result(1.0);
  for (int order = 7; order > 0; --order) {
    result = T(1.0) + y * T(1.0 / order) * result;
  }
  for (int squaring = 0; squaring < 6; ++squaring) {
    result = result * result;
  }
  return result;
}

/// sin(2π·turns), within 1e-9: a Taylor series of order 13, after folding the angle into ±π/2.
template <class T>
T sineOfTurns(T turns) {
  const T within = turns - roundToEven(turns);
  const T x = T(2 * std::numbers::pi) * (T(2.0) * clip(within, T(0.25)) - within);
  T result(1.0);
  for (int order = 13; order > 1; order -= 2) {
    result = T(1.0) - x * x * T(1.0 / (order * (order - 1))) * result;
  }
  return x * result;
}

}  // namespace twinbench

#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <numbers>

// The kernel is written once, without branches, for a number type T: a double, or a pack of SIMD lanes.
// T is constructible from a double and has + - * /, and comparisons that give a mask with && || and !.
// A pack supplies its own select, sqrt and nearbyint, and perhaps max, min, abs and any, which
// argument-dependent lookup finds.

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

/// `larger`, `smaller` and `clip` pass a NaN in their first argument on, so that a diverged run is not
/// hidden.
template <class T>
T larger(T a, T b) {
  if constexpr (requires { max(b, a); }) {
    return max(b, a);
  } else {
    return select(a < b, b, a);
  }
}

template <class T>
T smaller(T a, T b) {
  if constexpr (requires { min(b, a); }) {
    return min(b, a);
  } else {
    return select(b < a, b, a);
  }
}

template <class T>
T magnitude(T value) {
  using std::abs;
  if constexpr (requires { abs(value); }) {
    return abs(value);
  } else {
    return larger(value, -value);
  }
}

/// `value` limited to ±`limit`.
template <class T>
T clip(T value, T limit) {
  return smaller(larger(value, -limit), limit);
}

/// Whether `clip` changes `value`.
template <class T>
auto exceeds(T value, T limit) {
  return magnitude(value) > limit;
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

// The library's functions do not round alike in a lane and alone, so `exponential` and `phasorOfTurns` use
// only arithmetic.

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

template <class T>
struct Phasor {
  T cosine;
  T sine;
};

/// Of the angle 2π·turns, within 1e-13: Taylor series of a quarter of the angle, which is then doubled twice.
template <class T>
Phasor<T> phasorOfTurns(T turns) {
  const T x = T(std::numbers::pi / 2) * (turns - roundToEven(turns));
  const T square = x * x;
  constexpr int order = 15;
  double coefficient = -1.0 / 1'307'674'368'000;  // Of x¹⁵: −1/15!
  T sine(coefficient);
  T cosine(coefficient * order);
  for (int power = order - 2; power > 0; power -= 2) {
    coefficient *= -(power + 1) * (power + 2);
    sine = T(coefficient) + square * sine;
    cosine = T(coefficient * power) + square * cosine;
  }
  Phasor<T> result{cosine, x * sine};
  for (int doubling = 0; doubling < 2; ++doubling) {
    result = {(result.cosine - result.sine) * (result.cosine + result.sine),
              T(2.0) * result.sine * result.cosine};
  }
  return result;
}

}  // namespace twinbench

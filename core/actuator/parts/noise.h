#pragma once

#include <numbers>

#include "core/actuator/parts/noise_seeds.h"
#include "core/actuator/parts/number.h"

namespace twinbench {

/// White noise with a standard deviation of 1: the sum of four uniform draws, which is near to normal and
/// stays within ±3.5. It repeats after 2³⁰ values.
template <class T>
T drawNoise(T& state) {
  T sum(0.0);
  for (int draw = 0; draw < 4; ++draw) {
    const T product = T(noiseMultiplier) * state;
    state = product - T(noiseModulus) * roundToEven(product * T(1 / noiseModulus));
    sum = sum + state;
  }
  return sum * T(std::numbers::sqrt3 / noiseModulus);
}

}  // namespace twinbench

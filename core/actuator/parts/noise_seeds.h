#pragma once

#include <cstdint>

namespace twinbench {

/// Lehmer's generator, x ← 48271·x mod (2³¹ − 1), with x kept within ±modulus/2. Every product is a whole
/// number below 2⁵³, so doubles hold it exactly and each lane gives the same bits.
inline constexpr double noiseModulus = 2147483647;
inline constexpr double noiseMultiplier = 48271;

/// A generator's first state, different for each seed and stream. It mixes them as SplitMix64 does.
constexpr double noiseState(std::uint32_t seed, std::uint32_t stream) {
  std::uint64_t mixed = (std::uint64_t{seed} << 32 | stream) + 0x9E3779B97F4A7C15;
  mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
  return static_cast<double>((mixed ^ mixed >> 31) % 2147483646 + 1);
}

/// The first states of the generators of one actuator's noise.
struct NoiseSeeds {
  std::uint32_t seed = 0;
  std::uint32_t stream = 0;

  [[nodiscard]] double encoder(std::uint32_t which) const { return noiseState(seed, 2 * stream + which); }
  /// `which` is below 4.
  [[nodiscard]] double other(std::uint32_t which) const {
    return noiseState(seed, (1U << 31) + 4 * stream + which);
  }
};

}  // namespace twinbench

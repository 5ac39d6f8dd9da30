#pragma once

#include <cstdint>
#include <vector>

namespace twinbench {

/// Sobol's sequence in the unit cube, through Boost, with a digital shift by the seed. Any point can be had
/// by itself.
class QuasiRandom {
 public:
  QuasiRandom(std::size_t dimensions, std::uint32_t seed);

  /// Those numbered `first`, `first + stride` and so on, from 0.
  [[nodiscard]] std::vector<std::vector<double>> points(std::size_t first, std::size_t count,
                                                        std::size_t stride = 1) const;

 private:
  std::vector<std::uint64_t> shifts_;
};

}  // namespace twinbench

#include "core/analysis/sampling.h"

#include <algorithm>
#include <boost/random/sobol.hpp>
#include <cmath>
#include <random>

namespace twinbench {

QuasiRandom::QuasiRandom(std::size_t dimensions, std::uint32_t seed) : shifts_(dimensions) {
  std::generate(shifts_.begin(), shifts_.end(), std::mt19937_64(seed));
}

std::vector<std::vector<double>> QuasiRandom::points(std::size_t first, std::size_t count,
                                                     std::size_t stride) const {
  boost::random::sobol sequence(shifts_.size());
  std::vector<std::vector<double>> all(count);
  for (std::size_t i = 0; i < count; ++i) {
    // Boost leaves out the origin, without which a power of two of points is not evenly spread.
    const std::size_t index = first + i * stride;
    sequence.seed(std::max<std::size_t>(index, 1) - 1);
    for (const std::uint64_t shift : shifts_) {
      // The top 53 of the 64 bits, as a double in [0, 1).
      all[i].push_back(std::ldexp(static_cast<double>(((index == 0 ? 0 : sequence()) ^ shift) >> 11), -53));
    }
  }
  return all;
}

}  // namespace twinbench

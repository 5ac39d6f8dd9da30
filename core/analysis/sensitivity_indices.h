#pragma once

// Global sensitivity of any function on the unit cube. Both methods throw WorkError if fewer than two groups
// of points have values.

#include <cstdint>
#include <functional>
#include <vector>

namespace twinbench {

/// A value for each point; NaN where there is none. The group of points that such a one belongs to is left
/// out.
using CubeFunction = std::function<std::vector<double>(const std::vector<std::vector<double>>& points)>;

/// A value with its 95 % interval, by a bootstrap over the groups.
struct Figure95 {
  double value = 0.0;
  double low = 0.0;
  double high = 0.0;
};

/// Statistics of the elementary effects: changes of the function per unit of one coordinate.
struct MorrisIndex {
  Figure95 meanAbsolute;  ///< Campolongo's μ*.
  double mean = 0.0;
  double deviation = 0.0;
};

/// Morris's screening on a grid of four levels, in steps of 2/3. It takes `paths`·(dimensions + 1) values.
std::vector<MorrisIndex> morrisIndices(const CubeFunction& function, std::size_t dimensions,
                                       std::size_t paths, std::uint32_t seed);

/// Fractions of the variance; NaN if the function is constant.
struct SobolIndex {
  Figure95 first;  ///< From this coordinate alone, by Saltelli's estimator of 2010.
  Figure95 total;  ///< With all its interactions, by Jansen's estimator.
};

/// It takes `samples`·(dimensions + 2) values, at quasi-random points.
std::vector<SobolIndex> sobolIndices(const CubeFunction& function, std::size_t dimensions,
                                     std::size_t samples, std::uint32_t seed);

}  // namespace twinbench

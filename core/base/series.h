#pragma once

#include <span>
#include <vector>

namespace twinbench {

/// One signal on its own clock. Times are in s and never decrease. A missing value is NaN.
struct Series {
  std::vector<double> time;
  std::vector<double> value;

  [[nodiscard]] bool empty() const { return time.empty(); }
  [[nodiscard]] std::size_t size() const { return time.size(); }

  void append(double at, double sample) {
    time.push_back(at);
    value.push_back(sample);
  }

  [[nodiscard]] Series withoutMissing() const;
};

/// The straight line between the samples on either side of `at`, and the end value outside them.
/// There must be at least one sample.
double interpolate(std::span<const double> time, std::span<const double> value, double at);

}  // namespace twinbench

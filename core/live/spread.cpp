#include "core/live/spread.h"

#include <algorithm>
#include <cmath>

namespace twinbench {
namespace {

// Bin i ends at firstBinEnd · binRatio^i, in s.
constexpr double firstBinEnd = 1e-6;
constexpr double binRatio = 1.02;

}  // namespace

void Spread::add(double duration) {
  const auto bin = static_cast<std::size_t>(
      std::ceil(std::log(std::max(duration / firstBinEnd, 1.0)) / std::log(binRatio)));
  ++bins_[std::min(bin, bins_.size() - 1)];
  const double step = duration - mean_;  // Welford's method.
  mean_ += step / static_cast<double>(++count_);
  squares_ += step * (duration - mean_);
  max_ = std::max(max_, duration);
}

double Spread::deviation() const {
  return count_ > 0 ? std::sqrt(squares_ / static_cast<double>(count_)) : 0.0;
}

double Spread::quantile(double fraction) const {
  std::int64_t within = 0;
  for (std::size_t bin = 0; bin + 1 < bins_.size(); ++bin) {
    within += bins_[bin];
    if (within > 0 && static_cast<double>(within) >= fraction * static_cast<double>(count_)) {
      return std::min(firstBinEnd * std::pow(binRatio, bin), max_);
    }
  }
  return max_;
}

}  // namespace twinbench

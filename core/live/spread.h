#pragma once

#include <array>
#include <cstdint>

namespace twinbench {

/// The distribution of some durations, in s, in fixed memory. Each figure is 0 while there are none.
class Spread {
 public:
  void add(double duration);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double deviation() const;
  [[nodiscard]] double max() const { return max_; }
  /// The duration that this fraction of the samples stay within. It errs upwards, by at most 2 % or 1 µs.
  [[nodiscard]] double quantile(double fraction) const;

 private:
  std::array<std::int64_t, 1000> bins_{};
  std::int64_t count_ = 0;
  double mean_ = 0.0;
  double squares_ = 0.0;  ///< About the mean.
  double max_ = 0.0;
};

}  // namespace twinbench

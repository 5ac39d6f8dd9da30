#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/parameter.h"
#include "core/base/series.h"

namespace twinbench {

/// A span of time in s, with both ends included.
struct TimeWindow {
  std::string name;
  double from = -unlimited;
  double to = unlimited;

  [[nodiscard]] bool contains(double time) const {
    return time >= from - timeTolerance && time <= to + timeTolerance;
  }
};

/// Statistics of predicted minus recorded, in the signal's unit.
struct ErrorStatistics {
  double rmse = 0.0;
  double mae = 0.0;
  double max = 0.0;  ///< The largest absolute error.
  double bias = 0.0;
  std::int64_t samples = 0;  ///< How many were scored.
  std::int64_t missing = 0;  ///< How many were skipped, because the recording has no value there.

  bool operator==(const ErrorStatistics&) const = default;
};

/// `predicted` has a value for each of the first samples of `recorded`; later samples are not scored.
ErrorStatistics predictionError(std::span<const double> predicted, const Series& recorded,
                                const TimeWindow& window = {});

/// Interpolates a signal linearly to other timestamps as it streams past, without keeping it or allocating.
class Resampler {
 public:
  /// `times` never decrease, start no earlier than the signal, and outlive this.
  explicit Resampler(std::span<const double> times) : times_(times) { values_.reserve(times.size()); }

  void observe(double time, double value) {
    while (values_.size() < times_.size() && times_[values_.size()] <= time + timeTolerance) {
      const double behind = time - times_[values_.size()];
      const bool between = started_ && behind > timeTolerance;
      values_.push_back(between ? value + (lastValue_ - value) * behind / (time - lastTime_) : value);
    }
    started_ = true;
    lastTime_ = time;
    lastValue_ = value;
  }

  /// The first timestamp that the signal has not reached. The signal may skip all but its two samples around
  /// it.
  [[nodiscard]] double nextTime() const {
    return values_.size() < times_.size() ? times_[values_.size()] : unlimited;
  }

  /// One for each timestamp that the signal has reached.
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

 private:
  std::span<const double> times_;
  std::vector<double> values_;
  bool started_ = false;
  double lastTime_ = 0.0;
  double lastValue_ = 0.0;
};

/// Simulated minus recorded, at those of the recording's timestamps that the simulation covers.
Series residual(std::span<const double> time, std::span<const double> simulated, const Series& recorded);

}  // namespace twinbench

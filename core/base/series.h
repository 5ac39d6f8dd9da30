#pragma once

#include <span>
#include <vector>

namespace twinbench {

/// Times closer than this, in s, are the same instant.
inline constexpr double timeTolerance = 1e-9;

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

/// How many of the ascending `times` have come by the instant `at`. Under sample and hold, the last of those
/// is in force.
std::size_t samplesUpTo(std::span<const double> times, double at);

/// The sample that is in force at `at`; `before` if there is none yet.
double heldValue(const Series& series, double at, double before = 0.0);
/// `heldValue` at each of the ascending `times`, in one pass.
std::vector<double> heldValues(const Series& series, std::span<const double> times, double before);

/// The straight line between the samples on either side of `at`, and the end value outside them.
/// There must be at least one sample.
double interpolate(std::span<const double> time, std::span<const double> value, double at);

}  // namespace twinbench

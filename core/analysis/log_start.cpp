#include "core/analysis/log_start.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/prediction_error.h"
#include "core/base/statistics.h"

namespace twinbench {
namespace {

constexpr std::size_t minSamples = 16;
constexpr std::size_t maxNoiseSamples = 400;
constexpr double medianOfNormal = 0.6745;  // The median of |x| for a standard normal x.

std::span<const double> valuesFrom(const Series& series, double time) {
  const auto first = std::lower_bound(series.time.begin(), series.time.end(), time - timeTolerance);
  return std::span(series.value).subspan(static_cast<std::size_t>(first - series.time.begin()));
}

/// The third difference of white noise has 1 + 9 + 9 + 1 times its variance.
double whiteNoiseOf(std::span<const double> values) {
  if (values.size() < minSamples) {
    return 0.0;
  }
  std::vector<double> sizes;
  for (std::size_t i = 3; i < std::min(values.size(), maxNoiseSamples); ++i) {
    sizes.push_back(std::abs(values[i] - values[i - 3] - 3 * (values[i - 1] - values[i - 2])));
  }
  return quantileOf(sizes, 0.5) / medianOfNormal / std::sqrt(20.0);
}

/// Whether the means of the two halves differ by more than three standard errors, each 2σ/√n.
bool drifts(std::span<const double> values, double noise) {
  const double drift = meanOf(values.last(values.size() / 2)) - meanOf(values.first(values.size() / 2));
  return std::abs(drift) > 3 * 2 * noise / std::sqrt(static_cast<double>(values.size()));
}

}  // namespace

double noiseOf(const Series& series, double time) {
  const std::span<const double> values = valuesFrom(series, time);
  double step = unlimited;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] != values[i - 1]) {
      step = std::min(step, std::abs(values[i] - values[i - 1]));
    }
  }
  const bool showsStep = values.size() >= minSamples && std::isfinite(step);
  return std::max(whiteNoiseOf(values), showsStep ? step / std::sqrt(12.0) : 0.0);
}

double startingValueOf(const Series& series, double time) {
  const std::span<const double> values = valuesFrom(series, time);
  const double noise = whiteNoiseOf(values);
  // Heuristic: the signal rests for as long as it scatters by under twice the noise, and does not drift.
  std::size_t resting = 0;
  for (std::size_t count = minSamples; count <= values.size() && deviationOf(values.first(count)) < 2 * noise;
       count += count / 4) {
    if (!drifts(values.first(count), noise)) {
      resting = count;
    }
  }
  // The last quarter may hold the beginning of a slow move.
  return resting == 0 ? interpolate(series.time, series.value, time) : meanOf(values.first(resting * 3 / 4));
}

}  // namespace twinbench

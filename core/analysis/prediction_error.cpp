#include "core/analysis/prediction_error.h"

#include <algorithm>
#include <cmath>

namespace twinbench {

ErrorStatistics predictionError(std::span<const double> predicted, const Series& recorded,
                                const TimeWindow& window) {
  ErrorStatistics statistics;
  double sum = 0.0;
  double absoluteSum = 0.0;
  double squareSum = 0.0;
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    if (!window.contains(recorded.time[i])) {
      continue;
    }
    if (std::isnan(recorded.value[i])) {
      ++statistics.missing;
      continue;
    }
    const double error = predicted[i] - recorded.value[i];
    ++statistics.samples;
    sum += error;
    absoluteSum += std::abs(error);
    squareSum += error * error;
    statistics.max = std::max(statistics.max, std::abs(error));
  }
  if (statistics.samples > 0) {
    const auto count = static_cast<double>(statistics.samples);
    statistics.rmse = std::sqrt(squareSum / count);
    statistics.mae = absoluteSum / count;
    statistics.bias = sum / count;
  }
  return statistics;
}

Series residual(std::span<const double> time, std::span<const double> simulated, const Series& recorded) {
  Series difference;
  if (time.empty()) {
    return difference;
  }
  const TimeWindow covered{.from = time.front(), .to = time.back()};
  for (std::size_t i = 0; i < recorded.size(); ++i) {
    if (covered.contains(recorded.time[i])) {
      difference.append(recorded.time[i], interpolate(time, simulated, recorded.time[i]) - recorded.value[i]);
    }
  }
  return difference;
}

}  // namespace twinbench

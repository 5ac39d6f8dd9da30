#include "core/base/series.h"

#include <algorithm>
#include <cmath>

namespace twinbench {

Series Series::withoutMissing() const {
  Series present;
  present.time.reserve(size());
  present.value.reserve(size());
  for (std::size_t i = 0; i < size(); ++i) {
    if (!std::isnan(value[i])) {
      present.append(time[i], value[i]);
    }
  }
  return present;
}

std::size_t samplesUpTo(std::span<const double> times, double at) {
  return static_cast<std::size_t>(std::ranges::upper_bound(times, at + timeTolerance) - times.begin());
}

double heldValue(const Series& series, double at, double before) {
  const std::size_t count = samplesUpTo(series.time, at);
  return count == 0 ? before : series.value[count - 1];
}

std::vector<double> heldValues(const Series& series, std::span<const double> times, double before) {
  std::vector<double> values(times.size());
  for (std::size_t i = 0, count = 0; i < times.size(); ++i) {
    while (count < series.size() && series.time[count] <= times[i] + timeTolerance) {
      ++count;
    }
    values[i] = count == 0 ? before : series.value[count - 1];
  }
  return values;
}

double interpolate(std::span<const double> time, std::span<const double> value, double at) {
  const auto next = static_cast<std::size_t>(std::upper_bound(time.begin(), time.end(), at) - time.begin());
  if (next == 0 || next == time.size()) {
    return next == 0 ? value.front() : value.back();
  }
  const double fraction = (at - time[next - 1]) / (time[next] - time[next - 1]);
  return value[next - 1] + fraction * (value[next] - value[next - 1]);
}

}  // namespace twinbench

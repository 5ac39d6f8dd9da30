#include "core/base/series.h"

#include <algorithm>
#include <cmath>

namespace twinbench {

Series Series::withoutMissing() const {
  Series present;
  for (std::size_t i = 0; i < size(); ++i) {
    if (!std::isnan(value[i])) {
      present.append(time[i], value[i]);
    }
  }
  return present;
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

#include "viz/plot/envelope.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace twinbench {

Series envelope(std::span<const double> time, std::span<const double> value, double from, double to,
                int columns) {
  const auto indexOf = [&](double at) {
    return static_cast<std::size_t>(std::lower_bound(time.begin(), time.end(), at) - time.begin());
  };
  Series drawn;
  const auto addColumn = [&](std::size_t begin, std::size_t end) {
    std::array<std::size_t, 4> kept{begin, begin, begin, begin};
    auto& [first, lowest, highest, last] = kept;
    for (std::size_t i = begin; i < end; ++i) {
      if (std::isnan(value[i])) {
        continue;
      }
      if (std::isnan(value[first])) {
        kept.fill(i);
      }
      lowest = value[i] < value[lowest] ? i : lowest;
      highest = value[i] > value[highest] ? i : highest;
      last = i;
    }
    std::sort(kept.begin(), kept.end());
    std::for_each(kept.begin(), std::unique(kept.begin(), kept.end()),
                  [&](std::size_t index) { drawn.append(time[index], value[index]); });
  };

  std::size_t begin = indexOf(from);
  if (begin > 0) {
    addColumn(begin - 1, begin);
  }
  for (int column = 1; column <= columns; ++column) {
    const std::size_t end = indexOf(from + (to - from) * column / columns);
    if (end > begin) {
      addColumn(begin, end);
      begin = end;
    }
  }
  if (begin < time.size()) {
    addColumn(begin, begin + 1);
  }
  return drawn;
}

}  // namespace twinbench

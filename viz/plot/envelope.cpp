#include "viz/plot/envelope.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace twinbench {

namespace {

/// The first, lowest, highest and last of some samples that are not missing.
class Corners {
 public:
  Corners(std::span<const double> value, std::size_t begin)
      : value_(value), kept_{begin, begin, begin, begin} {}

  void take(std::size_t i) {
    auto& [first, lowest, highest, last] = kept_;
    if (std::isnan(value_[i])) {
      return;
    }
    if (std::isnan(value_[first])) {
      kept_.fill(i);
    }
    lowest = value_[i] < value_[lowest] ? i : lowest;
    highest = value_[i] > value_[highest] ? i : highest;
    last = std::max(last, i);
  }

  [[nodiscard]] const std::array<std::size_t, 4>& kept() const { return kept_; }

 private:
  std::span<const double> value_;
  std::array<std::size_t, 4> kept_;
};

}  // namespace

BlockExtremes::BlockExtremes(std::span<const double> value) {
  for (std::size_t begin = 0; begin + block <= value.size(); begin += block) {
    Corners corners(value, begin);
    for (std::size_t i = begin; i < begin + block; ++i) {
      corners.take(i);
    }
    extremes_.push_back(corners.kept());
  }
}

Series envelope(std::span<const double> time, std::span<const double> value, double from, double to,
                int columns, const BlockExtremes* extremes) {
  const auto indexOf = [&](double at) {
    return static_cast<std::size_t>(std::lower_bound(time.begin(), time.end(), at) - time.begin());
  };
  constexpr std::size_t block = BlockExtremes::block;
  const std::size_t indexed = extremes != nullptr ? extremes->blocks() * block : 0;
  Series drawn;
  const auto addColumn = [&](std::size_t begin, std::size_t end) {
    Corners corners(value, begin);
    for (std::size_t i = begin; i < end;) {
      if (i % block == 0 && i + block < std::min(end, indexed)) {
        for (const std::size_t corner : (*extremes)[i / block]) {
          corners.take(corner);
        }
        i += block;
      } else {
        corners.take(i++);
      }
    }
    std::array<std::size_t, 4> kept = corners.kept();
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

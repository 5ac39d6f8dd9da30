#include "viz/plot/envelope.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace twinbench {

namespace {

/// The first, lowest, highest and last of some samples that are not missing.
class ExtremeSamples {
 public:
  ExtremeSamples(std::span<const double> value, std::size_t begin)
      : value_(value), kept_{begin, begin, begin, begin} {}

  void take(std::size_t i) {
    auto& [first, lowest, highest, last] = kept_;
    if (std::isnan(value_[i])) {
      return;
    }
    if (std::isnan(value_[first])) {
      kept_.fill(i);
    }
    if (value_[i] < value_[lowest]) {
      lowest = i;
    }
    if (value_[i] > value_[highest]) {
      highest = i;
    }
    last = std::max(last, i);
  }

  [[nodiscard]] const std::array<std::size_t, 4>& kept() const { return kept_; }

 private:
  std::span<const double> value_;
  std::array<std::size_t, 4> kept_;
};

/// The first, lowest, highest and last of the samples from `begin` up to `end`.
std::array<std::size_t, 4> extremeSamplesOf(std::span<const double> value, std::size_t begin, std::size_t end,
                                            const BlockExtremes* extremes) {
  constexpr std::size_t block = BlockExtremes::block;
  const std::size_t indexed = extremes != nullptr ? extremes->blocks() * block : 0;
  ExtremeSamples samples(value, begin);
  for (std::size_t i = begin; i < end;) {
    if (i % block == 0 && i + block < std::min(end, indexed)) {
      for (const std::size_t index : (*extremes)[i / block]) {
        samples.take(index);
      }
      i += block;
    } else {
      samples.take(i++);
    }
  }
  return samples.kept();
}

/// Calls `add(begin, end)` for the samples of each column that has any, and for one sample beyond each edge.
template <class Add>
void forEachColumn(std::span<const double> time, double from, double to, int columns, const Add& add) {
  const auto indexOf = [&](double at) {
    return static_cast<std::size_t>(std::lower_bound(time.begin(), time.end(), at) - time.begin());
  };
  std::size_t begin = indexOf(from);
  if (begin > 0) {
    add(begin - 1, begin);
  }
  for (int column = 1; column <= columns; ++column) {
    const std::size_t end = indexOf(from + (to - from) * column / columns);
    if (end > begin) {
      add(begin, end);
      begin = end;
    }
  }
  if (begin < time.size()) {
    add(begin, begin + 1);
  }
}

}  // namespace

BlockExtremes::BlockExtremes(std::span<const double> value) {
  for (std::size_t begin = 0; begin + block <= value.size(); begin += block) {
    ExtremeSamples samples(value, begin);
    for (std::size_t i = begin; i < begin + block; ++i) {
      samples.take(i);
    }
    extremes_.push_back(samples.kept());
  }
}

Series envelope(std::span<const double> time, std::span<const double> value, double from, double to,
                int columns, const BlockExtremes* extremes) {
  Series drawn;
  forEachColumn(time, from, to, columns, [&](std::size_t begin, std::size_t end) {
    std::array<std::size_t, 4> kept = extremeSamplesOf(value, begin, end, extremes);
    std::sort(kept.begin(), kept.end());
    std::for_each(kept.begin(), std::unique(kept.begin(), kept.end()),
                  [&](std::size_t index) { drawn.append(time[index], value[index]); });
  });
  return drawn;
}

Series bridged(const Series& held, double minGap) {
  Series changes;
  for (std::size_t i = 0; i < held.size(); ++i) {
    const double level = held.value[i] > 0 ? 1.0 : 0.0;
    const bool differs = changes.empty() || changes.value.back() != level;
    if (differs && level > 0 && changes.size() > 1 && held.time[i] - changes.time.back() < minGap) {
      changes.time.pop_back();
      changes.value.pop_back();
    } else if (differs) {
      changes.append(held.time[i], level);
    }
  }
  if (!held.empty()) {
    changes.append(held.time.back(), changes.value.back());
  }
  return changes;
}

Outline outline(std::span<const double> time, const Edge& low, const Edge& high, double from, double to,
                int columns) {
  Outline drawn;
  forEachColumn(time, from, to, columns, [&](std::size_t begin, std::size_t end) {
    const double lowest = low.value[extremeSamplesOf(low.value, begin, end, low.extremes)[1]];
    const double highest = high.value[extremeSamplesOf(high.value, begin, end, high.extremes)[2]];
    const bool missing = !std::isfinite(lowest) || !std::isfinite(highest);
    const double middle = std::midpoint(time[begin], time[end - 1]);
    drawn.low.append(middle, missing ? std::nan("") : lowest);
    drawn.high.append(middle, missing ? std::nan("") : highest);
  });
  return drawn;
}

}  // namespace twinbench

#pragma once

#include <array>
#include <span>

#include "core/base/series.h"

namespace twinbench {

/// Where each block of a long signal has its first, lowest, highest and last value, so that a redraw need not
/// look at the rest.
class BlockExtremes {
 public:
  static constexpr std::size_t block = 256;

  explicit BlockExtremes(std::span<const double> value);

  [[nodiscard]] std::size_t blocks() const { return extremes_.size(); }
  [[nodiscard]] const std::array<std::size_t, 4>& operator[](std::size_t index) const {
    return extremes_[index];
  }

 private:
  std::vector<std::array<std::size_t, 4>> extremes_;
};

/// The few samples that draw the same line as all of them do between `from` and `to`, on a plot that is
/// `columns` pixels wide: the first, lowest, highest and last of each column, and one beyond each edge.
/// A column with nothing but missing values keeps one, so that a gap stays a gap.
Series envelope(std::span<const double> time, std::span<const double> value, double from, double to,
                int columns, const BlockExtremes* extremes = nullptr);

/// A held signal that is above zero or not, with only its changes, and without the gaps shorter than
/// `minGap`. A band with a gap in every column would take a hundred times as long to fill.
Series bridged(const Series& held, double minGap);

/// The lower or the upper side of an area.
struct Edge {
  std::span<const double> value;
  const BlockExtremes* extremes = nullptr;
};

struct Outline {
  Series low;
  Series high;
};

/// The envelope of the area between two signals: the lowest of `low` and the highest of `high` in each
/// column. A column in which either side has no finite value is missing from both.
Outline outline(std::span<const double> time, const Edge& low, const Edge& high, double from, double to,
                int columns);

}  // namespace twinbench

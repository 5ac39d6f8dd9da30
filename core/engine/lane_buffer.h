#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace twinbench {

/// The doubles in a flat struct of them.
template <class Flat>
inline constexpr std::size_t numbersIn = sizeof(std::array<Flat, 1>) / sizeof(double);

/// Numbers of `width` lanes each, which SIMD code takes for flat structs of packs. A lane that is never
/// written holds NaN, with which every comparison fails, so it never asks for any work.
class LaneBuffer {
 public:
  LaneBuffer(std::size_t numbers, std::size_t width,
             double blankValue = std::numeric_limits<double>::quiet_NaN())
      : width_(width) {
    Line blank{};
    blank.values.fill(blankValue);
    lines_.resize(numbers * width / blank.values.size() + 1, blank);
  }

  [[nodiscard]] double* data() { return reinterpret_cast<double*>(lines_.data()); }
  [[nodiscard]] const double* data() const { return reinterpret_cast<const double*>(lines_.data()); }

  /// Each of these reaches one lane of the numbers from `first` on.
  void putAll(std::size_t first, std::size_t lane, std::span<const double> values) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < values.size(); ++i) {
      data()[(first + i) * width_ + lane] = values[i];
    }
  }
  void getAll(std::size_t first, std::size_t lane, std::span<double> values) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = data()[(first + i) * width_ + lane];
    }
  }
  template <class Flat>
  void put(std::size_t first, std::size_t lane, const Flat& flat) {
    putAll(first, lane, std::bit_cast<std::array<double, numbersIn<Flat>>>(flat));
  }

 private:
  struct alignas(64) Line {
    std::array<double, 8> values;
  };

  std::size_t width_;
  std::vector<Line> lines_;
};

}  // namespace twinbench

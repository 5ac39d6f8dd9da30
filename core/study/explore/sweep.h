#pragma once

#include "core/study/explore/responder.h"

namespace twinbench {

/// Where a sweep's samples lie. Each depends only on its number, so any process can work any of them out.
class SweepPlan {
 public:
  /// A grid has as many levels on each axis as `samples` allows. Throws InputError if that is fewer than two.
  SweepPlan(std::vector<VariedParameter> parameters, bool isGrid, std::size_t samples, std::uint32_t seed);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// 0 unless it is a grid.
  [[nodiscard]] std::size_t levels() const { return levels_; }
  /// The values of the samples `first`, `first + stride` and so on, to the end.
  [[nodiscard]] Responder::Rows values(std::size_t first = 0, std::size_t stride = 1) const;

 private:
  std::vector<VariedParameter> parameters_;
  std::size_t size_;
  std::size_t levels_ = 0;
  std::uint32_t seed_;
};

/// The extremes, curves and heat maps of these samples. `levels` is the plan's.
StudyResult summariseSweep(const Responder& responder, std::size_t levels, const Responder::Rows& values,
                           const std::vector<Response>& responses);

}  // namespace twinbench

#pragma once

#include "core/engine/lane_group.h"
#include "core/engine/multi_rate.h"

namespace twinbench {

template <class Architecture>
constexpr VectorEngines vectorEnginesFor() {
  using Pack = xsimd::batch<double, Architecture>;
  return {Architecture::name(), 4 * Pack::size,
          [](Plant& plant, std::span<JointDrive> drives) {
            return std::visit(
                [&]<class Parameters>(const Parameters& /*kind*/) -> std::unique_ptr<Engine> {
                  if constexpr (HasEffects<Parameters>) {
                    return nullptr;  // It is never chosen for these.
                  } else {
                    return std::make_unique<MultiRateEngine<Parameters, Pack>>(plant, drives);
                  }
                },
                drives.front().actuator());
          },
          [](std::span<JointLane> lanes) {
            return std::visit(
                [&]<class Parameters>(const Parameters& /*kind*/) -> std::unique_ptr<LaneGroup> {
                  return std::make_unique<PackedLanes<Parameters, Pack>>(lanes);
                },
                lanes.front().drive.actuator());
          }};
}

/// Only on x86-64. It is data, so that nothing of its file runs until the processor has been checked.
extern const VectorEngines avx2Engines;

}  // namespace twinbench

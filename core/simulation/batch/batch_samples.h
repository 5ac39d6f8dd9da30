#pragma once

#include <vector>

#include "core/actuator/actuator.h"
#include "core/base/trace.h"
#include "core/simulation/clock.h"

namespace twinbench {

class LaneGroup;

/// A member's place in its struct, as `LaneGroup::record` takes it.
std::size_t placeOf(double Telemetry<double>::*member);

/// Records a group of lanes at the ticks at which a run alone would be. Each group overwrites the last.
class BatchSamples {
 public:
  /// All the channels that `experiment` records are its one joint's.
  BatchSamples(const Experiment& experiment, const Clock& clock);

  /// Whether a run with this actuator would record the same channels.
  [[nodiscard]] bool suits(const ActuatorParameters& actuator) const;

  void begin(std::size_t lanes);
  [[nodiscard]] std::int64_t nextTick() const { return ticks_[taken_]; }
  /// Call it at `nextTick`.
  void take(const LaneGroup& group);

  /// It stays valid until the next call.
  const Trace& traceOf(std::size_t lane);

 private:
  std::vector<std::pair<Feature, bool>>
      features_;  ///< Each that the chosen channels need, and whether the actuator has it.
  std::vector<std::size_t> members_;  ///< Each channel's place in `Telemetry`.
  std::vector<std::int64_t> ticks_;   ///< Of the samples, and one beyond the run.
  std::size_t taken_ = 0;
  std::size_t stride_ = 0;
  std::vector<double> values_;  ///< A column of `stride_` for each channel of one lane after another.
  Trace trace_;
};

}  // namespace twinbench

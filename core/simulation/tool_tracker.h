#pragma once

#include <array>

#include "core/accuracy/assessment.h"
#include "core/accuracy/observations.h"
#include "core/mechanism/kinematics.h"
#include "core/simulation/clock.h"

namespace twinbench {

/// Watches the tool as a perfect tracker would, at 1 kHz and whatever is being recorded.
class ToolTracker {
 public:
  /// `experiment` has a tool, and must outlive this.
  ToolTracker(const Experiment& experiment, const Clock& clock);

  /// Works out the tool's channels for a pose, which is MuJoCo's qpos.
  void locate(std::span<const double> pose);
  /// In the order of `toolChannels`.
  [[nodiscard]] const std::array<double, 7>& channels() const { return channels_; }

  [[nodiscard]] std::int64_t nextTick() const { return nextTick_; }
  /// Call it at `nextTick`, after `locate`. It allocates only where a watch begins or ends.
  void observe();

  /// Assesses the watches that have ended.
  [[nodiscard]] Assessment assess(Warnings& warnings) const;

 private:
  void beginWatch(std::int64_t earliest);
  void endWatch();

  const Experiment& experiment_;
  Clock clock_;
  std::int64_t ticksPerSample_;
  Kinematics kinematics_;
  Placement tool_;
  std::array<double, 7> channels_{};
  Observations observations_;
  std::size_t watch_ = 0;
  std::int64_t nextTick_;
  std::int64_t lastTick_ = 0;  ///< The last tick of the present watch.
  Traversal seen_;
};

}  // namespace twinbench

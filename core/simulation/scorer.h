#pragma once

#include <vector>

#include "core/actuator/signals.h"
#include "core/simulation/clock.h"
#include "core/simulation/experiment.h"
#include "core/simulation/outcome.h"

namespace twinbench {

/// Scores a run against the measurements, from the ticks on either side of each, whatever is being recorded.
class Scorer {
 public:
  /// `experiment` and `samples`, which has each joint's latest, must outlive this.
  Scorer(const Experiment& experiment, const Clock& clock, std::span<const Telemetry<double>> samples);
  /// The same, with what each joint's load cell reads.
  Scorer(const Experiment& experiment, const Clock& clock, std::span<const Telemetry<double>> samples,
         std::span<const double> loadCells);

  [[nodiscard]] std::int64_t nextTick() const { return nextTick_; }
  /// Call it at `nextTick`.
  void observe();

  /// The whole run first, then each window. What could not be scored goes into `warnings`.
  [[nodiscard]] std::vector<Score> scores(Warnings& warnings) const;

  /// Simulated minus recorded, for one channel after another.
  [[nodiscard]] std::vector<double> errors() const;

 private:
  struct Comparison {
    Score heading;
    const Series* recorded;
    const double* simulated;
    const double* commanded;
    Resampler predicted;
    Resampler doingNothing;
  };

  Clock clock_;
  std::int64_t nextTick_;
  std::vector<TimeWindow> windows_;
  std::vector<Comparison> comparisons_;
};

}  // namespace twinbench

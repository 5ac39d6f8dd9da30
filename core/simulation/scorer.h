#pragma once

#include <vector>

#include "core/actuator/signals.h"
#include "core/simulation/experiment.h"
#include "core/simulation/outcome.h"

namespace twinbench {

/// Follows a run at every tick, whatever is being recorded, and scores it against the measurements.
class Scorer {
 public:
  /// `experiment` must outlive this. `samples` holds, for each joint, where its latest sample is.
  Scorer(const Experiment& experiment, const std::vector<const Telemetry<double>*>& samples);

  void observe(double time) {
    for (Comparison& comparison : comparisons_) {
      comparison.predicted.observe(time, *comparison.simulated);
      comparison.doingNothing.observe(time, *comparison.commanded);
    }
  }

  /// The whole run first, then each window. What could not be scored goes into `warnings`.
  [[nodiscard]] std::vector<Score> scores(Warnings& warnings) const;

 private:
  struct Comparison {
    Score heading;
    const Series* recorded;
    const double* simulated;
    const double* commanded;
    Resampler predicted;
    Resampler doingNothing;
  };

  std::vector<TimeWindow> windows_;
  std::vector<Comparison> comparisons_;
};

}  // namespace twinbench

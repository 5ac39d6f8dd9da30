#pragma once

// The runs by which a joint's gains are judged.

#include <optional>

#include "core/base/trace.h"
#include "core/simulation/batch/batch.h"

namespace twinbench {

/// The worst of a run's steps. All are infinite if it diverged.
struct StepFigures {
  double overshoot = unlimited;    ///< As a fraction of the travel.
  double settling = unlimited;     ///< s; infinite if a step does not settle.
  double steadyError = unlimited;  ///< As a fraction of the step.
  Series shape;                    ///< The step that overshoots most, as a fraction of its travel.
};

/// Peaks, which for three phases are amplitudes. They are infinite if the run diverged, and none if there is
/// no motor.
struct DrivePeaks {
  std::optional<double> current;  ///< A
  std::optional<double> voltage;  ///< V
};

class StepTrial {
 public:
  struct Outcome {
    StepFigures steps;
    DrivePeaks peaks;
    Warnings warnings;  ///< The runs' findings, without those of the experiment.
  };

  /// If the joint's reference has no step within `window`, it makes a small one after `hold` s at rest, and
  /// holds that as long. The peaks are then of the first `peakSpan` s of the window.
  StepTrial(const Experiment& experiment, std::size_t joint, TimeWindow window, double hold, double peakSpan);

  /// The size of the step that the trial makes itself, if any, in the unit of what the joint follows.
  [[nodiscard]] std::optional<double> ownStep() const { return ownStep_; }

  /// One for each set of gains. The peaks are always those of the experiment's motion. Without `needsPeaks`
  /// they may be left out, to save a run.
  [[nodiscard]] std::vector<Outcome> run(const std::vector<Variant>& gains, bool needsPeaks,
                                         unsigned threads) const;

 private:
  [[nodiscard]] bool referenceHasSteps() const;
  void makeOwnStep(double hold);
  /// Only the peaks need the run's samples, and then those of every tick.
  [[nodiscard]] std::vector<Outcome> simulate(Experiment experiment, const std::vector<Variant>& gains,
                                              bool needsPeaks, unsigned threads) const;
  [[nodiscard]] StepFigures figuresOf(const RunFigures& figures) const;
  void updatePeaks(const Trace& chunk, DrivePeaks& peaks) const;

  std::size_t joint_;
  Quantity quantity_;
  TimeWindow window_;
  Experiment motion_;   ///< Up to the window's end, with only what the figures need.
  Experiment stepped_;  ///< A copy of `motion_`, unless the trial makes its own step.
  std::optional<double> ownStep_;
};

}  // namespace twinbench

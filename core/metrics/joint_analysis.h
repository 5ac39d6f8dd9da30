#pragma once

#include "core/analysis/frequency_response.h"
#include "core/analysis/step_response.h"
#include "core/base/trace.h"
#include "core/load/overheating.h"
#include "core/simulation/experiment.h"
#include "core/simulation/outcome.h"
#include "core/simulation/run_figures.h"

namespace twinbench {

/// How hard an actuator worked. A margin is the fraction of what it can give that was left over.
struct Duty {
  std::vector<double> speed;  ///< `speed` and `torque` are points for a plot.
  std::vector<double> torque;
  double peakTorque = 0.0;
  double rmsTorque = 0.0;
  std::optional<double> peakMargin;     ///< The smallest `TorqueEnvelope::margin`.
  std::optional<double> rmsMargin;      ///< None if the actuator has no rating.
  std::optional<Overheating> repeated;  ///< If it has heat.
};

/// What a run, or a recording, shows of one joint. A part is empty if a channel that it needs is not there.
struct JointAnalysis {
  Quantity quantity = Quantity::Position;  ///< What the steps and the frequency response measure.
  std::vector<StepResponse> steps;
  FrequencyResponse response;
  std::optional<Duty> duty;
  std::string whyNoStep;  ///< A clause with the reason and advice, if there is none.
};

/// Steps and duty are from the figures that the run gathered at every tick. Only a run that has none takes
/// them from its samples.
JointAnalysis analyseRun(const Experiment& experiment, std::size_t joint, const RunOutcome& outcome,
                         const Trace& trace, const TimeWindow& window = {});

/// The parts of `analyseRun`, each alone. The duty has no points and no heat, and the response needs
/// `figures.followed`.
WindowSteps stepsIn(const JointFigures& figures, const TimeWindow& window);
std::optional<Duty> dutyIn(const JointSetup& joint, const JointFigures& figures, const TimeWindow& window);
FrequencyResponse responseIn(const JointSetup& joint, const JointFigures& figures, const TimeWindow& window);

JointAnalysis analyseRecording(const Experiment& experiment, std::size_t joint,
                               const TimeWindow& window = {});

/// The outline of what the joint's actuator can give: speeds, then torques. With no top speed it reaches
/// `speed`. Empty if it has no limit.
std::pair<std::vector<double>, std::vector<double>> envelopeOutline(const JointSetup& joint, double speed);

}  // namespace twinbench

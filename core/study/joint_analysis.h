#pragma once

#include "core/analysis/frequency_response.h"
#include "core/analysis/step_response.h"
#include "core/base/trace.h"
#include "core/simulation/experiment.h"
#include "core/study/overheating.h"

namespace twinbench {

/// How hard an actuator worked. A margin is the share of what it can give that was left over.
struct Duty {
  std::vector<double> speed;
  std::vector<double> torque;
  double peakTorque = 0.0;
  double rmsTorque = 0.0;
  /// The least torque that was left at a sample's speed, as a share of the stall torque.
  std::optional<double> peakMargin;
  std::optional<double> rmsMargin;      ///< None if the actuator has no rating.
  std::optional<Overheating> repeated;  ///< If it has heat, and that was recorded.
};

/// What a run, or a recording, shows of one joint. A part is empty if a channel that it needs is not there.
struct JointAnalysis {
  Quantity quantity = Quantity::Position;  ///< That the steps and the frequency response are of.
  std::vector<StepResponse> steps;
  FrequencyResponse response;
  std::optional<Duty> duty;
  std::string whyNoStep;  ///< A clause with the reason and advice, if there is none.
};

/// `trace` is of a run of `experiment`.
JointAnalysis analyseRun(const Experiment& experiment, std::size_t joint, const Trace& trace,
                         const TimeWindow& window = {});

JointAnalysis analyseRecording(const Experiment& experiment, std::size_t joint,
                               const TimeWindow& window = {});

/// The outline of what the joint's actuator can give: speeds, then torques. With no top speed it reaches
/// `speed`. Empty if it has no limit.
std::pair<std::vector<double>, std::vector<double>> envelopeOutline(const JointSetup& joint, double speed);

}  // namespace twinbench

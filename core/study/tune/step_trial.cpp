#include "core/study/tune/step_trial.h"

#include <algorithm>

#include "core/load/demand.h"
#include "core/simulation/run_figures.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

// The sizes of a test step: heuristics, large beside friction and encoders' steps, and small beside most
// limits.
constexpr double rotaryPositionStep = 0.1;   // rad
constexpr double linearPositionStep = 0.01;  // m
constexpr double rotaryVelocityStep = 0.5;   // rad/s
constexpr double linearVelocityStep = 0.05;  // m/s

double startOf(const JointSetup& joint, Quantity quantity) {
  return quantity == Quantity::Position ? joint.initialPosition : joint.initialVelocity;
}

/// The reference that is in force just before `time`.
double referenceBefore(const JointSetup& joint, Quantity quantity, double time) {
  return heldValue(joint.reference.series[quantity], time - 2 * timeTolerance, startOf(joint, quantity));
}

/// A test step of at most half the room to the limits. It goes where there is more room.
double smallStepFor(const JointSetup& joint, const JointInfo& info, Quantity quantity) {
  const bool turns = info.motion == Motion::Rotary;
  const Limits limits = partsOf(actuatorOf(joint)).limit;
  if (quantity == Quantity::Velocity) {
    return std::min(turns ? rotaryVelocityStep : linearVelocityStep, limits.speed / 2);
  }
  const double above = std::min(info.high, limits.positionMax) - joint.initialPosition;
  const double below = joint.initialPosition - std::max(info.low, limits.positionMin);
  return std::min(turns ? rotaryPositionStep : linearPositionStep, std::max(above, below) / 2) *
         (above >= below ? 1 : -1);
}

}  // namespace

StepTrial::StepTrial(const Experiment& experiment, std::size_t joint, TimeWindow window, double hold,
                     double peakSpan)
    : joint_(joint),
      quantity_(commandedAt(experiment.joints[joint])),
      window_(std::move(window)),
      motion_(experiment) {
  motion_.end = std::min(motion_.end, window_.to);
  motion_.windows = window_.name.empty() ? std::vector<TimeWindow>() : std::vector{window_};
  motion_.tolerances.clear();
  motion_.task.reset();
  for (JointSetup& each : motion_.joints) {
    each.measured = {};
  }
  const std::string& name = experiment.joints[joint].name;
  motion_.channels.clear();
  for (const char* channel : {"current", "current_d", "current_q", "voltage", "voltage_d", "voltage_q"}) {
    motion_.channels.push_back(channelName(name, channel));
  }
  stepped_ = motion_;
  if (!referenceHasSteps()) {
    makeOwnStep(hold);
    motion_.end = std::min(motion_.end, std::max(motion_.start, window_.from) + peakSpan);
  }
}

bool StepTrial::referenceHasSteps() const {
  const JointSetup& joint = motion_.joints[joint_];
  return !StepSearch(joint.reference.series[quantity_], startOf(joint, quantity_),
                     {.from = motion_.start, .to = motion_.end}, window_, {})
              .jumps()
              .empty();
}

void StepTrial::makeOwnStep(double hold) {
  stepped_.windows.clear();
  stepped_.start = 0;
  stepped_.end = 2 * hold;
  for (JointSetup& joint : stepped_.joints) {
    joint.initialVelocity = 0;
    joint.reference = {.period = joint.reference.period};
    joint.reference.series[Quantity::Position].append(0, joint.initialPosition);
    joint.reference.series[Quantity::Velocity].append(0, 0);
  }
  JointSetup& joint = stepped_.joints[joint_];
  ownStep_ = smallStepFor(joint, stepped_.mechanism->joint(joint.name), quantity_);
  joint.reference.series[quantity_].append(hold, startOf(joint, quantity_) + *ownStep_);
}

std::vector<StepTrial::Outcome> StepTrial::run(const std::vector<Variant>& gains, bool needsPeaks,
                                               unsigned threads) const {
  std::vector<Outcome> outcomes = simulate(stepped_, gains, needsPeaks && !ownStep_, threads);
  if (needsPeaks && ownStep_) {
    std::vector<Outcome> moved = simulate(motion_, gains, true, threads);
    for (std::size_t i = 0; i < gains.size(); ++i) {
      moved[i].steps = std::move(outcomes[i].steps);
    }
    return moved;
  }
  return outcomes;
}

std::vector<StepTrial::Outcome> StepTrial::simulate(Experiment experiment, const std::vector<Variant>& gains,
                                                    bool needsPeaks, unsigned threads) const {
  experiment.recordRate = needsPeaks ? unlimited : 1 / (experiment.end - experiment.start);
  std::vector<Outcome> outcomes(gains.size());
  const auto watch = [&](std::size_t i, const Trace& chunk) {
    if (needsPeaks) {
      updatePeaks(chunk, outcomes[i].peaks);
    }
  };
  const auto take = [&](std::size_t i, const Experiment& /*varied*/, const RunOutcome& run,
                        const Trace& /*none*/) {
    outcomes[i] = run.figures ? Outcome{figuresOf(*run.figures), outcomes[i].peaks,
                                        beyond(experiment.warnings, run.warnings)}
                              : Outcome{{}, {unlimited, unlimited}};
  };
  recordBatch(experiment, gains, take, {.threads = threads, .onChunk = watch});
  return outcomes;
}

StepFigures StepTrial::figuresOf(const RunFigures& figures) const {
  const JointSetup& joint = stepped_.joints[joint_];
  const std::vector<StepResponse>& steps =
      figures.joints[joint_].steps.back().steps;  // Of the window, if any.
  StepFigures worst = steps.empty() ? StepFigures() : StepFigures{0, 0, 0};
  for (const StepResponse& step : steps) {
    if (step.overshoot.value_or(-1) >= worst.overshoot) {
      worst.shape = step.shape;
    }
    worst.overshoot = std::max(worst.overshoot, step.overshoot.value_or(unlimited));
    worst.settling = std::max(worst.settling, step.settling.value_or(unlimited));
    const double size = step.target - referenceBefore(joint, quantity_, step.time);
    worst.steadyError = std::max(worst.steadyError, std::abs(step.steadyError / size));
  }
  return worst;
}

void StepTrial::updatePeaks(const Trace& chunk, DrivePeaks& peaks) const {
  for (const auto& [quantity, peak] : {std::pair{"current", &peaks.current}, {"voltage", &peaks.voltage}}) {
    const std::string name = channelName(motion_.joints[joint_].name, quantity);
    const Channel* direct = chunk.find(name + "_d");
    const Channel* main = chunk.find(direct != nullptr ? name + "_q" : name);
    if (main == nullptr) {
      continue;
    }
    double square = 0.0;
    for (std::size_t i = 0; i < chunk.size(); ++i) {
      if (window_.contains(chunk.time()[i])) {
        square = std::max(square, std::pow(main->values[i], 2) +
                                      (direct != nullptr ? std::pow(direct->values[i], 2) : 0.0));
      }
    }
    *peak = std::max(peak->value_or(0), std::sqrt(square));
  }
}

}  // namespace twinbench

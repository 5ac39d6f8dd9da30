#include "core/study/step_trial.h"

#include <algorithm>

#include "core/analysis/step_response.h"
#include "core/simulation/runner.h"
#include "core/simulation/simulation.h"
#include "core/study/demand.h"

namespace twinbench {
namespace {

constexpr double recordRate = 2000;  // Hz

double startOf(const JointSetup& joint, Quantity quantity) {
  return quantity == Quantity::Position ? joint.initialPosition : joint.initialVelocity;
}

/// The reference that is in force just before `time`.
double referenceBefore(const JointSetup& joint, Quantity quantity, double time) {
  const Series& reference = joint.reference.series[quantity];
  const auto next = std::lower_bound(reference.time.begin(), reference.time.end(), time - timeTolerance);
  return next == reference.time.begin() ? startOf(joint, quantity)
                                        : reference.value[next - reference.time.begin() - 1];
}

/// Nothing if it diverged.
std::optional<Trace> traceOf(const Experiment& experiment, const Variant& gains) {
  Trace trace;
  const RunOutcome outcome = runExperiment(withVariant(experiment, gains), {.trace = &trace});
  return outcome.status == RunStatus::Completed ? std::optional(std::move(trace)) : std::nullopt;
}

/// Large beside friction and encoders' steps, and small beside most limits. It goes where there is more room.
double smallStepFor(const JointSetup& joint, const JointInfo& info, Quantity quantity) {
  const bool turns = info.motion == Motion::Rotary;
  const Limits limits = partsOf(actuatorOf(joint)).limit;
  if (quantity == Quantity::Velocity) {
    return std::min(turns ? 0.5 : 0.05, limits.speed / 2);
  }
  const double above = std::min(info.high, limits.positionMax) - joint.initialPosition;
  const double below = joint.initialPosition - std::max(info.low, limits.positionMin);
  return std::min(turns ? 0.1 : 0.01, std::max(above, below) / 2) * (above >= below ? 1 : -1);
}

}  // namespace

StepTrial::StepTrial(const Experiment& experiment, std::size_t joint, TimeWindow window, double hold,
                     double peakSpan)
    : joint_(joint),
      quantity_(commandedAt(experiment.joints[joint])),
      window_(std::move(window)),
      motion_(experiment) {
  motion_.end = std::min(motion_.end, window_.to);
  motion_.recordRate = recordRate;
  motion_.windows.clear();
  motion_.tolerances.clear();
  motion_.task.reset();
  for (JointSetup& each : motion_.joints) {
    each.measured = {};
  }
  const std::string& name = experiment.joints[joint].name;
  motion_.channels = {channelName(name, nameOf(quantity_))};
  for (const char* channel : {"current", "current_d", "current_q", "voltage", "voltage_d", "voltage_q"}) {
    motion_.channels.push_back(channelName(name, channel));
  }
  stepped_ = motion_;
  if (!referenceHasSteps()) {
    makeOwnStep(hold);
    motion_.end = std::min(motion_.end, std::max(motion_.start, window_.from) + peakSpan);
  }
}

/// It asks that of a joint that follows perfectly, so that the answer does not depend on the gains.
bool StepTrial::referenceHasSteps() const {
  const JointSetup& joint = motion_.joints[joint_];
  constexpr double rate = 200;  // Hz: twenty samples in the shortest step.
  Series perfect;
  const auto samples = static_cast<std::int64_t>((motion_.end - motion_.start) * rate);
  for (std::int64_t i = 0; i <= samples; ++i) {
    const double time = motion_.start + static_cast<double>(i) / rate;
    perfect.append(time, referenceBefore(joint, quantity_, time));
  }
  return !stepResponses(joint.reference.series[quantity_], perfect.time, perfect.value, window_).empty();
}

void StepTrial::makeOwnStep(double hold) {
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

StepTrial::Outcome StepTrial::run(const Variant& gains, bool needsPeaks) const {
  const std::optional<Trace> trace = traceOf(stepped_, gains);
  if (!ownStep_) {
    return {figuresOf(trace), peaksOf(trace)};
  }
  return {figuresOf(trace), needsPeaks ? peaksOf(traceOf(motion_, gains)) : DrivePeaks()};
}

StepFigures StepTrial::figuresOf(const std::optional<Trace>& trace) const {
  if (!trace) {
    return {};
  }
  const JointSetup& joint = stepped_.joints[joint_];
  const std::vector<StepResponse> steps = stepResponses(
      joint.reference.series[quantity_], trace->time(),
      trace->find(channelName(joint.name, nameOf(quantity_)))->values, ownStep_ ? TimeWindow() : window_);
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

DrivePeaks StepTrial::peaksOf(const std::optional<Trace>& trace) const {
  if (!trace) {
    return {unlimited, unlimited};
  }
  const auto peakOf = [&](const std::string& quantity) -> std::optional<double> {
    const std::string name = channelName(motion_.joints[joint_].name, quantity);
    const Channel* direct = trace->find(name + "_d");
    const Channel* main = trace->find(direct != nullptr ? name + "_q" : name);
    if (main == nullptr) {
      return std::nullopt;
    }
    double square = 0.0;
    for (std::size_t i = trace->indexAt(window_.from); i < trace->size(); ++i) {
      square = std::max(
          square, std::pow(main->values[i], 2) + (direct != nullptr ? std::pow(direct->values[i], 2) : 0.0));
    }
    return std::sqrt(square);
  };
  return {peakOf("current"), peakOf("voltage")};
}

}  // namespace twinbench

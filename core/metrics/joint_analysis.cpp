#include "core/metrics/joint_analysis.h"

#include <algorithm>
#include <cmath>

#include "core/actuator/capability.h"
#include "core/actuator/parts/signals.h"
#include "core/load/demand.h"
#include "core/simulation/step_gatherer.h"

namespace twinbench {
namespace {

struct Signal {
  std::span<const double> time;
  std::span<const double> value;
};

using Signals = PerQuantity<Signal>;

ActuatorParameters plainActuatorOf(const JointSetup& joint) {
  return makeActuator(joint.actuatorKind, joint.parameters);
}

/// Each sample of the torque as a slice of its own, for what has no gathered figures.
std::vector<RunSlice> slicesOf(const JointSetup& joint, const Signals& signals, const TimeWindow& window) {
  const Signal& speed = signals[Quantity::Velocity];
  const auto& [time, torque] = signals[Quantity::Torque];
  const TorqueEnvelope envelope(plainActuatorOf(joint));
  std::vector<RunSlice> slices;
  for (std::size_t i = 0; i < torque.size() && !speed.value.empty(); ++i) {
    if (window.contains(time[i])) {
      const double at =
          speed.time.data() == time.data() ? speed.value[i] : interpolate(speed.time, speed.value, time[i]);
      slices.push_back({time[i], time[i], 1, time[i], at, torque[i], std::abs(at),
                        envelope.isLimited() ? envelope.margin(at, torque[i]) : unlimited,
                        torque[i] * torque[i]});
    }
  }
  return slices;
}

std::optional<Duty> dutyOf(const JointSetup& joint, std::span<const RunSlice> slices) {
  if (slices.empty()) {
    return std::nullopt;
  }
  const RunSlice whole = merged(slices);
  Duty duty{.peakTorque = std::abs(whole.peakTorque),
            .rmsTorque = std::sqrt(whole.torqueSquares / whole.ticks)};
  if (std::isfinite(whole.minMargin)) {
    duty.peakMargin = whole.minMargin;
  }
  if (const double rating = continuousTorqueOf(plainActuatorOf(joint)); std::isfinite(rating)) {
    duty.rmsMargin = 1 - duty.rmsTorque / rating;
  }
  return duty;
}

/// The samples in the window, and between them each slice's peak, which they may have missed.
void addPoints(const Signals& samples, const TimeWindow& window, std::span<const RunSlice> slices,
               Duty& duty) {
  const auto& [time, torque] = samples[Quantity::Torque];
  const std::span<const double> speed = samples[Quantity::Velocity].value;
  auto slice = slices.begin();
  const auto addPeaksBefore = [&](double end) {
    for (; slice != slices.end() && slice->peakTime < end; ++slice) {
      duty.speed.push_back(slice->peakSpeed);
      duty.torque.push_back(slice->peakTorque);
    }
  };
  for (std::size_t i = 0; i < std::min(torque.size(), speed.size()); ++i) {
    if (window.contains(time[i])) {
      addPeaksBefore(time[i]);
      duty.speed.push_back(speed[i]);
      duty.torque.push_back(torque[i]);
    }
  }
  addPeaksBefore(unlimited);
}

/// Half the rate of the reference's quickest change. Above that, holding it only repeats what lies below.
double highestFrequencyOf(const Series& reference) {
  double shortest = unlimited;
  for (std::size_t i = 1; i < reference.size(); ++i) {
    const double step = reference.time[i] - reference.time[i - 1];
    if (step > 0) {
      shortest = std::min(shortest, step);
    }
  }
  constexpr double minFrequency = 50.0;  // Hz; a heuristic. Steps that are far apart excite all frequencies.
  return std::max(0.5 / shortest, minFrequency);
}

FrequencyResponse responseOf(const JointSetup& joint, const Signal& signal, const TimeWindow& window) {
  const Series& reference = joint.reference.series[commandedAt(joint)];
  return frequencyResponse(reference, signal.time, signal.value, window, highestFrequencyOf(reference));
}

JointAnalysis analyseSamples(const Experiment& experiment, const JointSetup& joint, const Signals& signals,
                             const TimeWindow& window) {
  const Quantity quantity = commandedAt(joint);
  const std::vector<RunSlice> slices = slicesOf(joint, signals, window);
  JointAnalysis analysis{.quantity = quantity,
                         .response = responseOf(joint, signals[quantity], window),
                         .duty = dutyOf(joint, slices)};
  if (analysis.duty) {
    addPoints({}, window, slices, *analysis.duty);
  }
  analysis.steps =
      stepResponses(joint.reference.series[quantity], signals[quantity].time, signals[quantity].value, window,
                    &analysis.whyNoStep, stopsOf(experiment, joint, plainActuatorOf(joint)));
  return analysis;
}

/// Each loss is the mean since the time before it.
std::optional<Overheating> heatOfRepeats(const JointSetup& joint, std::span<const double> time,
                                         std::span<const double> loss, std::span<const double> temperature) {
  const Heat heat = partsOf(plainActuatorOf(joint)).heat;
  return heat.isOn() && time.size() > 1 && time.back() > time.front()
             ? std::optional(repeatCycle(heat, time, loss, temperature))
             : std::nullopt;
}

std::optional<Overheating> heatOfRepeats(const JointSetup& joint, std::span<const RunSlice> slices) {
  std::vector<double> time{slices.front().from};
  std::vector<double> loss{0};
  std::vector<double> temperature{slices.front().temperature};
  for (const RunSlice& slice : slices) {
    time.push_back(slice.to);
    loss.push_back(slice.loss / slice.ticks);
    temperature.push_back(slice.temperature);
  }
  return heatOfRepeats(joint, time, loss, temperature);
}

std::optional<Overheating> heatOfRepeats(const JointSetup& joint, const Trace& trace,
                                         const TimeWindow& window) {
  const Channel* loss = trace.find(channelName(joint.name, "winding_loss"));
  const Channel* temperature = trace.find(channelName(joint.name, "winding_temperature"));
  if (loss == nullptr || temperature == nullptr) {
    return std::nullopt;
  }
  const std::vector<double>& time = trace.time();
  const auto first = std::lower_bound(time.begin(), time.end(), window.from - timeTolerance);
  const auto count = std::upper_bound(first, time.end(), window.to + timeTolerance) - first;
  const auto within = [&](const std::vector<double>& values) {
    return std::span(values).subspan(first - time.begin(), count);
  };
  return heatOfRepeats(joint, within(time), within(loss->values), within(temperature->values));
}

}  // namespace

WindowSteps stepsIn(const JointFigures& figures, const TimeWindow& window) {
  for (const WindowSteps& named : std::span(figures.steps).subspan(1)) {
    if (named.window == window.name) {
      return named;
    }
  }
  const WindowSteps& all = figures.steps.front();
  WindowSteps found{.whyNone = all.whyNone, .hasJump = all.hasJump};
  std::copy_if(all.steps.begin(), all.steps.end(), std::back_inserter(found.steps),
               [&](const StepResponse& step) {
                 return window.contains(step.time) && window.contains(step.time + minStepHold);
               });
  if (found.steps.empty() && !all.steps.empty()) {
    found.whyNone = whyStepIsLeftOut(all.steps.front().time);
  }
  return found;
}

std::optional<Duty> dutyIn(const JointSetup& joint, const JointFigures& figures, const TimeWindow& window) {
  return dutyOf(joint, figures.slicesIn(window));
}

FrequencyResponse responseIn(const JointSetup& joint, const JointFigures& figures, const TimeWindow& window) {
  return responseOf(joint, {figures.followed.time, figures.followed.value}, window);
}

JointAnalysis analyseRun(const Experiment& experiment, std::size_t joint, const RunOutcome& outcome,
                         const Trace& trace, const TimeWindow& window) {
  const JointSetup& setup = experiment.joints.at(joint);
  Signals signals;
  for (const Quantity quantity : quantities) {
    if (const Channel* channel = trace.find(channelName(setup.name, nameOf(quantity)))) {
      signals[quantity] = {trace.time(), channel->values};
    }
  }
  if (!outcome.figures) {
    JointAnalysis analysis = analyseSamples(experiment, setup, signals, window);
    if (analysis.duty) {
      analysis.duty->repeated = heatOfRepeats(setup, trace, window);
    }
    return analysis;
  }
  const JointFigures& figures = outcome.figures->joints.at(joint);
  const Quantity quantity = commandedAt(setup);
  WindowSteps steps = stepsIn(figures, window);
  JointAnalysis analysis{quantity, std::move(steps.steps),
                         figures.followed.empty() ? responseOf(setup, signals[quantity], window)
                                                  : responseIn(setup, figures, window),
                         dutyIn(setup, figures, window), std::move(steps.whyNone)};
  if (analysis.duty) {
    addPoints(signals, window, figures.slicesIn(window), *analysis.duty);
    analysis.duty->repeated = heatOfRepeats(setup, figures.slicesIn(window));
  }
  return analysis;
}

JointAnalysis analyseRecording(const Experiment& experiment, std::size_t joint, const TimeWindow& window) {
  const JointSetup& setup = experiment.joints.at(joint);
  PerQuantity<Series> present;
  Signals signals;
  for (const Quantity quantity : quantities) {
    present[quantity] = setup.measured.series[quantity].withoutMissing();
    signals[quantity] = {present[quantity].time, present[quantity].value};
  }
  return analyseSamples(experiment, setup, signals, window);
}

std::pair<std::vector<double>, std::vector<double>> envelopeOutline(const JointSetup& joint, double speed) {
  constexpr int points = 200;
  const ActuatorParameters actuator = makeActuator(joint.actuatorKind, joint.parameters);
  const double maxSpeed = std::isfinite(topSpeedOf(actuator)) ? topSpeedOf(actuator) : speed;
  std::pair<std::vector<double>, std::vector<double>> outline;
  for (int i = 0; i <= 2 * points + 2 && std::isfinite(stallTorqueOf(actuator)); ++i) {
    const double side = i <= points || i == 2 * points + 2 ? 1 : -1;
    const double along = maxSpeed * (2.0 * (i % (points + 1)) / points - 1);
    outline.first.push_back(side * along);
    outline.second.push_back(side * torqueAvailable(actuator, along));
  }
  return outline;
}

}  // namespace twinbench

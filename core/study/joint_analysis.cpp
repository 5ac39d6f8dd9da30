#include "core/study/joint_analysis.h"

#include <algorithm>
#include <cmath>

#include "core/actuator/capability.h"
#include "core/actuator/signals.h"
#include "core/study/demand.h"

namespace twinbench {
namespace {

struct Signal {
  std::span<const double> time;
  std::span<const double> value;
};

std::optional<Duty> dutyOf(const JointSetup& joint, const Signal& speed, const Signal& torque,
                           const TimeWindow& window) {
  if (speed.value.empty()) {
    return std::nullopt;
  }
  const ActuatorParameters actuator = makeActuator(joint.actuatorKind, joint.parameters);
  Duty duty;
  double squares = 0.0;
  double leastRoom = unlimited;
  for (std::size_t i = 0; i < torque.value.size(); ++i) {
    if (window.contains(torque.time[i])) {
      const double size = std::abs(duty.torque.emplace_back(torque.value[i]));
      const bool sameClock = speed.time.data() == torque.time.data();
      const double at = duty.speed.emplace_back(
          sameClock ? speed.value[i] : interpolate(speed.time, speed.value, torque.time[i]));
      leastRoom = std::min({leastRoom, torqueAvailable(actuator, at) - torque.value[i],
                            torqueAvailable(actuator, -at) + torque.value[i]});
      duty.peakTorque = std::max(duty.peakTorque, size);
      squares += size * size;
    }
  }
  if (duty.torque.empty()) {
    return std::nullopt;
  }
  duty.rmsTorque = std::sqrt(squares / static_cast<double>(duty.torque.size()));
  // Not as a share of what is available at that speed, which tends to zero at the top speed.
  if (const double stall = stallTorqueOf(actuator); std::isfinite(stall) && stall > 0) {
    duty.peakMargin = leastRoom / stall;
  }
  if (const double rating = continuousTorqueOf(actuator); std::isfinite(rating)) {
    duty.rmsMargin = 1 - duty.rmsTorque / rating;
  }
  return duty;
}

/// Half the rate of the reference's quickest change. Above that, holding it only repeats what lies below.
double highestFrequencyOf(const Series& reference) {
  double shortest = unlimited;
  for (std::size_t i = 1; i < reference.size(); ++i) {
    const double step = reference.time[i] - reference.time[i - 1];
    shortest = step > 0 ? std::min(shortest, step) : shortest;
  }
  return std::max(0.5 / shortest, 50.0);  // Steps that are far apart excite all frequencies.
}

JointAnalysis analyse(const JointSetup& joint, const PerQuantity<Signal>& signals, const TimeWindow& window) {
  const Quantity quantity = commandedAt(joint);
  const Series& reference = joint.reference.series[quantity];
  const auto& [time, value] = signals[quantity];
  JointAnalysis analysis{
      .quantity = quantity,
      .response = frequencyResponse(reference, time, value, window, highestFrequencyOf(reference)),
      .duty = dutyOf(joint, signals[Quantity::Velocity], signals[Quantity::Torque], window)};
  analysis.steps = stepResponses(reference, time, value, window, &analysis.whyNoStep);
  return analysis;
}

std::optional<Overheating> heatOfRepeats(const JointSetup& joint, const Trace& trace,
                                         const TimeWindow& window) {
  const Heat heat = partsOf(makeActuator(joint.actuatorKind, joint.parameters)).heat;
  const Channel* loss = trace.find(channelName(joint.name, "winding_loss"));
  const Channel* temperature = trace.find(channelName(joint.name, "winding_temperature"));
  const std::vector<double>& time = trace.time();
  const auto first = std::lower_bound(time.begin(), time.end(), window.from - timeTolerance);
  const auto count = std::upper_bound(first, time.end(), window.to + timeTolerance) - first;
  if (!heat.isOn() || loss == nullptr || temperature == nullptr || count < 2) {
    return std::nullopt;
  }
  const auto within = [&](const std::vector<double>& values) {
    return std::span(values).subspan(first - time.begin(), count);
  };
  return repeatCycle(heat, within(time), within(loss->values), within(temperature->values));
}

}  // namespace

JointAnalysis analyseRun(const Experiment& experiment, std::size_t joint, const Trace& trace,
                         const TimeWindow& window) {
  const JointSetup& setup = experiment.joints.at(joint);
  PerQuantity<Signal> signals;
  for (const Quantity quantity : quantities) {
    if (const Channel* channel = trace.find(channelName(setup.name, nameOf(quantity)))) {
      signals[quantity] = {trace.time(), channel->values};
    }
  }
  JointAnalysis analysis = analyse(setup, signals, window);
  if (analysis.duty) {
    analysis.duty->repeated = heatOfRepeats(setup, trace, window);
  }
  return analysis;
}

JointAnalysis analyseRecording(const Experiment& experiment, std::size_t joint, const TimeWindow& window) {
  const JointSetup& setup = experiment.joints.at(joint);
  PerQuantity<Series> present;
  PerQuantity<Signal> signals;
  for (const Quantity quantity : quantities) {
    present[quantity] = setup.measured.series[quantity].withoutMissing();
    signals[quantity] = {present[quantity].time, present[quantity].value};
  }
  return analyse(setup, signals, window);
}

std::pair<std::vector<double>, std::vector<double>> envelopeOutline(const JointSetup& joint, double speed) {
  constexpr int points = 200;
  const ActuatorParameters actuator = makeActuator(joint.actuatorKind, joint.parameters);
  const double reach = std::isfinite(topSpeedOf(actuator)) ? topSpeedOf(actuator) : speed;
  std::pair<std::vector<double>, std::vector<double>> outline;
  for (int i = 0; i <= 2 * points + 2 && std::isfinite(stallTorqueOf(actuator)); ++i) {
    const double side = i <= points || i == 2 * points + 2 ? 1 : -1;
    const double along = reach * (2.0 * (i % (points + 1)) / points - 1);
    outline.first.push_back(side * along);
    outline.second.push_back(side * torqueAvailable(actuator, along));
  }
  return outline;
}

}  // namespace twinbench

#include "core/study/robot/joint_survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/actuator/actuator.h"
#include "core/actuator/servo/timing.h"
#include "core/base/statistics.h"
#include "core/mechanism/body_parameters.h"
#include "core/simulation/setup.h"
#include "core/study/identify/shortcuts.h"

namespace twinbench {
namespace {

constexpr double minMotion = 1e-3;  // rad or m, and per s: the scale of a joint that stands still.

/// By central differences over about 10 ms each way, which smooths an encoder's steps.
Series slopeOf(const Series& series) {
  constexpr double minInterval = 0.01;  // s
  const double period = (series.time.back() - series.time.front()) / static_cast<double>(series.size());
  const auto reach = std::clamp<std::size_t>(std::lround(minInterval / std::max(period, timeTolerance)), 1,
                                             series.size() / 2);
  Series slope{series.time, std::vector<double>(series.size())};
  for (std::size_t i = reach; i + reach < series.size(); ++i) {
    slope.value[i] = (series.value[i + reach] - series.value[i - reach]) /
                     std::max(series.time[i + reach] - series.time[i - reach], timeTolerance);
  }
  return slope;
}

/// The largest magnitude, but for the jumps of a late sample.
double topOf(std::vector<double> values) {
  constexpr double topQuantile = 0.998;
  std::ranges::transform(values, values.begin(), [](double value) { return std::abs(value); });
  return std::max(quantileOf(std::move(values), topQuantile), minMotion);
}

void surveyMotion(const std::vector<Experiment>& logs, std::size_t joint, JointSurvey& survey) {
  double samples = 0.0;
  double duration = 0.0;
  for (const Experiment& log : logs) {
    const Series position = log.joints[joint].measured.series[Quantity::Position].withoutMissing();
    const Series& sent = log.joints[joint].reference.series[Quantity::Position];
    if (position.size() < 3 || sent.empty()) {
      continue;
    }
    const std::vector<double> command = heldValues(sent, position.time, sent.value.front());
    const Series velocity = slopeOf(position);
    for (std::size_t i = 0; i < position.size(); ++i) {
      survey.speed += std::pow(velocity.value[i], 2);
      survey.offset += position.value[i] - command[i];
      survey.lag += std::pow(command[i] - position.value[i], 2);
    }
    survey.topSpeed = std::max(survey.topSpeed, topOf(velocity.value));
    survey.topAcceleration = std::max(survey.topAcceleration, topOf(slopeOf(velocity).value));
    samples += static_cast<double>(position.size());
    duration += position.time.back() - position.time.front();
    survey.lowest = std::min(survey.lowest, std::ranges::min(position.value));
    survey.highest = std::max(survey.highest, std::ranges::max(position.value));
    survey.lowestCommand = std::min(survey.lowestCommand, std::ranges::min(command));
    survey.highestCommand = std::max(survey.highestCommand, std::ranges::max(command));
  }
  if (samples == 0) {
    throw InputError(survey.info.name + ": the logs have too few samples of its command and position to fit");
  }
  survey.offset /= samples;
  survey.period = duration / samples;
  survey.lag = std::max(std::sqrt(survey.lag / samples), minMotion);
  survey.speed = std::max(std::sqrt(survey.speed / samples), minMotion);
}

}  // namespace

std::vector<JointSurvey> surveyJoints(const std::vector<Experiment>& logs) {
  constexpr double guessedSaturation = 10;  // The error at which the drive saturates, in RMS errors.
  constexpr double minInertia = 1e-6;       // kg·m² or kg
  constexpr double guessedFrequency = 20;   // rad/s
  const Experiment& first = logs.front();
  const std::vector<double> inertias = makePlant(first, first.maxTimeStep).apparentInertias();
  const std::vector<LimbPlace> limbs = limbsOf(first);
  std::vector<JointSurvey> surveys;
  for (const JointSetup& joint : first.joints) {
    const std::size_t index = surveys.size();
    JointSurvey& survey = surveys.emplace_back(JointSurvey{first.mechanism->joint(joint.name)});
    surveyMotion(logs, index, survey);
    survey.body = bodyNameOf(first.mechanism->model(), survey.info.id);
    survey.inertia = inertias[index];
    survey.linkInertia =
        std::max(survey.inertia - valueIn(first, {joint.name, "motor.inertia"}).value_or(0), minInertia);
    survey.stallTorque = std::min(stallTorqueOf(actuatorOf(joint)), survey.info.maxTorque);
    survey.size =
        fmt::format("{} {} {}", joint.actuatorKind, survey.stallTorque, unit::torque.on(survey.info.motion));
    const auto [limb, place, inLimb] = limbs[index];
    survey.limb = limb;
    survey.kind = inLimb > 0 ? fmt::format("{}, {} of {}", survey.size, place, inLimb) : joint.name;
    survey.stiffness = partsOf(actuatorOf(joint)).control.law.stiffness;
    if (survey.stiffness <= 0) {
      survey.stiffness = std::isinf(survey.stallTorque)
                             ? survey.inertia * std::pow(guessedFrequency, 2)
                             : survey.stallTorque / (guessedSaturation * survey.lag);
    }
  }
  return surveys;
}

}  // namespace twinbench

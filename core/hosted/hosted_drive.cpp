#include "core/hosted/hosted_drive.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/actuator/engine_load.h"
#include "core/engine/limbs/shaft.h"

namespace twinbench {
namespace {

constexpr double rateTolerance = 1e-6;      // Relative. Periods that differ by less count as equal.
constexpr std::int64_t maxRefinement = 16;  // Up to this many times the minimum count is tried.
constexpr Range hostSteps{1e-7, 10};        // s

ActuatorParameters atRate(ActuatorParameters actuator, double rate) {
  std::visit([&](auto& kind) { kind.drive.rate = rate; }, actuator);
  return actuator;
}

}  // namespace

Substeps Substeps::of(double step, double maxLength, double firmwareRate) {
  if (!hostSteps.contains(step)) {
    throw InputError(fmt::format("the step is {:g} s, and must be from 1e-07 to 10 s", step));
  }
  const std::int64_t minCount =
      std::max(1LL, std::llround(std::ceil(step / std::min(maxLength, 1 / firmwareRate) - rateTolerance)));
  Substeps best;
  double minError = unlimited;
  for (std::int64_t count = minCount; count <= maxRefinement * minCount; ++count) {
    const double perPeriod = static_cast<double>(count) / (step * firmwareRate);
    const double error = std::abs(perPeriod / std::round(perPeriod) - 1);
    if (error < rateTolerance) {
      return {count, firmwareRate};
    }
    if (error < minError - rateTolerance) {
      minError = error;
      best = {count, firmwareRate * perPeriod / std::round(perPeriod)};
    }
  }
  return best;
}

std::size_t HostedDrive::stateSize(const ActuatorParameters& actuator) {
  return sizeof(Memory) / sizeof(double) + JointDrive::stateSize(actuator) +
         CommandDelay(actuator).stateSize();
}

HostedDrive::Memory HostedDrive::memoryIn(std::span<const double> state) {
  Memory memory{};
  std::memcpy(&memory, state.data(), sizeof memory);
  return memory;
}

std::optional<JointState<double>> HostedDrive::lastJoint(std::span<const double> state) {
  const Memory memory = memoryIn(state);
  return memory.started != 0 ? std::optional(memory.joint) : std::nullopt;
}

HostedDrive::HostedDrive(const ActuatorParameters& actuator, NoiseSeeds seeds, const Host& host)
    : host_(host),
      seeds_(seeds),
      substeps_(Substeps::of(host.step, host.maxSubstep, firmwareRateOf(actuator))),
      substep_(host.step / static_cast<double>(substeps_.count)),
      delay_(actuator),
      drive_(fittedToStep(atRate(actuator, substeps_.firmwareRate), host.inertia, substep_), {0, 0},
             substep_),
      ownFriction_(host.appliesFriction ? Friction() : engineLoadOf(actuator).friction),
      bus_(delay_.stateSize()) {}

void HostedDrive::restore(std::span<const double> state, JointState<double> joint) {
  memory_ = memoryIn(state);
  if (memory_.started != 0) {
    std::copy_n(&state[sizeof(Memory) / sizeof(double)], drive_.state().size(), drive_.state().begin());
  } else {
    drive_ = JointDrive(drive_.actuator(), joint, substep_, seeds_);
  }
  std::copy_n(state.last(bus_.size()).begin(), bus_.size(), bus_.begin());
}

double HostedDrive::takeSubstep(JointState<double>& state, const HostJoint& joint) {
  const auto shaft = Shaft<double>::of(substep_, joint.inertia, joint.viscous + ownFriction_.viscous,
                                       joint.coulomb + ownFriction_.coulomb);
  const double torque = drive_.beginStep();
  const JointState<double> before = state;
  dryFriction_ = shaft.step(state, torque, memory_.load, shaft.frictionLimit(drive_.extraFrictionLimit()));
  if (!host_.isSemiImplicit) {  // The trapezoidal rule, as for a host that integrates to a higher order.
    state.position = before.position + substep_ * (before.velocity + state.velocity) / 2;
  }
  // The host will apply its own dry friction, so the torque carries only the difference.
  JointState<double> unused = before;
  const double hostFriction = shaft.step(unused, torque, memory_.load, joint.coulomb);
  return torque + (dryFriction_ - hostFriction) - ownFriction_.viscous * state.velocity;
}

/// A semi-implicit host's velocity is the mean over its step. Sub-step i of n, counted from 0, changes that
/// mean by (n − i)/n of its impulse, and the next step's by the rest. So with τᵢ from `takeSubstep`, the
/// torque
///
///     τ = Σ (1 − i/n)·τᵢ/n of this step  +  Σ (i/n)·τᵢ/n of the step before
///
/// gives the host the positions that the sub-steps reach. Any other host gets the plain mean of τᵢ.
HostedDrive::Forecast HostedDrive::forecast(std::span<const double> state, const Command<double>& command,
                                            const HostJoint& joint) {
  restore(state, joint.state);
  const auto count = static_cast<double>(substeps_.count);
  const std::int64_t period = drive_.ticksPerPeriod();
  std::int64_t tick = std::llround(memory_.firmwarePhase * static_cast<double>(period));
  JointState<double> predicted{joint.state.position, joint.state.velocity + memory_.velocityOffset};
  Forecast result{.torque = std::exchange(memory_.deferredTorque, 0.0)};
  double meanVelocity = 0.0;
  drive_.command = command;
  for (std::int64_t i = 0; i < substeps_.count; ++i, ++tick) {
    if (i > 0) {
      drive_.advance(predicted, dryFriction_);
    }
    if (tick % period == 0) {
      drive_.command = delay_.pass(bus_, command);
      drive_.control(predicted);
    }
    if (i == 0) {
      drive_.report(predicted, result.sample);
    }
    const double torque = takeSubstep(predicted, joint) / count;
    const double deferred = host_.isSemiImplicit ? static_cast<double>(i) / count : 0.0;
    result.torque += (1 - deferred) * torque;
    memory_.deferredTorque += deferred * torque;
    meanVelocity += predicted.velocity / count;
  }
  result.end = {predicted.position, host_.isSemiImplicit ? meanVelocity : predicted.velocity};
  memory_.velocityOffset = predicted.velocity - result.end.velocity;
  memory_.firmwarePhase = static_cast<double>(tick % period) / static_cast<double>(period);
  return result;
}

void HostedDrive::commit(std::span<double> state, const Command<double>& command, const HostJoint& joint,
                         double applied, JointState<double> end) {
  const Forecast expected = forecast(state, command, joint);
  const double velocityError = end.velocity - expected.end.velocity;
  memory_.load += joint.inertia * velocityError / host_.step - (applied - expected.torque);
  if (host_.isSemiImplicit) {
    // A constant load that moves the mean of n sub-steps by e moves the last by about (n − 1)/2n·e more.
    memory_.velocityOffset += velocityError * (1 - 1 / static_cast<double>(substeps_.count)) / 2;
  }
  drive_.advance({end.position, end.velocity + memory_.velocityOffset}, dryFriction_);
  memory_.started = 1;
  memory_.joint = end;

  std::memcpy(state.data(), &memory_, sizeof memory_);
  std::ranges::copy(drive_.state(), &state[sizeof(Memory) / sizeof(double)]);
  std::copy(bus_.begin(), bus_.end(), state.last(bus_.size()).begin());
}

}  // namespace twinbench

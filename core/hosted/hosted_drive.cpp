#include "core/hosted/hosted_drive.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/actuator/engine_load.h"

namespace twinbench {
namespace {

constexpr double rounding = 1e-6;

std::size_t kernelStateSize(const ActuatorParameters& actuator) {
  return std::visit(
      []<class Parameters>(const Parameters& /*kind*/) {
        return sizeof(typename Running<Parameters>::Kernel::State) / sizeof(double);
      },
      actuator);
}

void* kernelStateOf(JointDrive& drive) {
  return std::visit([&]<class Parameters>(
                        const Parameters& /*kind*/) -> void* { return &drive.running<Parameters>().state; },
                    drive.actuator());
}

ActuatorParameters atRate(ActuatorParameters actuator, double rate) {
  std::visit([&](auto& kind) { kind.drive.rate = rate; }, actuator);
  return actuator;
}

}  // namespace

Substeps Substeps::of(double step, double longest, double firmwareRate) {
  if (!Range{1e-7, 10}.contains(step)) {
    throw InputError(fmt::format("the step is {:g} s, and must be from 1e-07 to 10 s", step));
  }
  const std::int64_t fewest =
      std::max(1LL, std::llround(std::ceil(step / std::min(longest, 1 / firmwareRate) - rounding)));
  Substeps best;
  double leastError = unlimited;
  for (std::int64_t count = fewest; count <= 16 * fewest; ++count) {
    const double perPeriod = static_cast<double>(count) / (step * firmwareRate);
    const double error = std::abs(perPeriod / std::round(perPeriod) - 1);
    if (error < rounding) {
      return {count, firmwareRate};
    }
    if (error < leastError - rounding) {
      leastError = error;
      best = {count, firmwareRate * perPeriod / std::round(perPeriod)};
    }
  }
  return best;
}

double stepVelocity(double& velocity, double torque, double inertiaPerStep, double viscous, double grip) {
  const double push = inertiaPerStep * velocity + torque;
  const double friction = -clip(push - viscous * velocity, std::max(grip, 0.0));
  velocity = (push + friction) / (inertiaPerStep + viscous);
  return friction;
}

std::size_t HostedDrive::stateSize(const ActuatorParameters& actuator) {
  return sizeof(Memory) / sizeof(double) + kernelStateSize(actuator) + CommandDelay(actuator).stateSize();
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
      substeps_(Substeps::of(host.step, host.longestSubstep, firmwareRateOf(actuator))),
      substep_(host.step / static_cast<double>(substeps_.count)),
      delay_(actuator),
      drive_(fittedToStep(atRate(actuator, substeps_.firmwareRate), host.inertia, substep_), {0, 0},
             substep_),
      ownFriction_(host.appliesFriction ? Friction() : engineLoadOf(actuator).friction),
      link_(delay_.stateSize()) {}

void HostedDrive::restore(std::span<const double> state, JointState<double> joint) {
  memory_ = memoryIn(state);
  if (memory_.started != 0) {
    std::memcpy(kernelStateOf(drive_), &state[sizeof(Memory) / sizeof(double)],
                kernelStateSize(drive_.actuator()) * sizeof(double));
  } else {
    drive_ = JointDrive(drive_.actuator(), joint, substep_);
    drive_.seed(seeds_.seed, seeds_.stream);
  }
  std::copy_n(state.last(link_.size()).begin(), link_.size(), link_.begin());
}

double HostedDrive::extrapolate(JointState<double>& state, const HostJoint& joint) {
  const double torque = drive_.torque();
  const double viscous = joint.viscous + ownFriction_.viscous;
  const double before = state.velocity;
  const double stopping = (joint.inertia / substep_ - viscous) * before + torque + memory_.load;
  dryFriction_ = stepVelocity(state.velocity, torque + memory_.load, joint.inertia / substep_, viscous,
                              joint.coulomb + ownFriction_.coulomb + drive_.extraGrip());
  state.position += substep_ * (host_.isSemiImplicit ? state.velocity : (before + state.velocity) / 2);
  return torque + (dryFriction_ + clip(stopping, joint.coulomb)) - ownFriction_.viscous * state.velocity;
}

/// A semi-implicit host's velocity is the mean over its step. Sub-step i of n changes that mean by (n − i)/n
/// of its impulse, and the next step's by the rest. With those weights the host's positions are those that
/// the sub-steps reach.
HostedDrive::Forecast HostedDrive::forecast(std::span<const double> state, const Command<double>& command,
                                            const HostJoint& joint) {
  restore(state, joint.state);
  const auto count = static_cast<double>(substeps_.count);
  const std::int64_t period = drive_.ticksPerPeriod();
  std::int64_t tick = std::llround(memory_.phase * static_cast<double>(period));
  JointState<double> local{joint.state.position, joint.state.velocity + memory_.lead};
  Forecast result{.torque = std::exchange(memory_.carry, 0.0)};
  double meanVelocity = 0.0;
  drive_.command = command;
  for (std::int64_t i = 0; i < substeps_.count; ++i, ++tick) {
    if (i > 0) {
      drive_.advance(local.velocity, dryFriction_);
    }
    if (tick % period == 0) {
      drive_.command = delay_.pass(link_, command);
      drive_.control(0, local);
    }
    if (i == 0) {
      drive_.report(local, result.sample);
    }
    const double share = extrapolate(local, joint) / count;
    const double late = host_.isSemiImplicit ? static_cast<double>(i) / count : 0.0;
    result.torque += (1 - late) * share;
    memory_.carry += late * share;
    meanVelocity += local.velocity / count;
  }
  result.end = {local.position, host_.isSemiImplicit ? meanVelocity : local.velocity};
  memory_.lead = local.velocity - result.end.velocity;
  memory_.phase = static_cast<double>(tick % period) / static_cast<double>(period);
  return result;
}

void HostedDrive::commit(std::span<double> state, const Command<double>& command, const HostJoint& joint,
                         double applied, JointState<double> end) {
  const Forecast expected = forecast(state, command, joint);
  const double surprise = end.velocity - expected.end.velocity;
  memory_.load += joint.inertia * surprise / host_.step - (applied - expected.torque);
  if (host_.isSemiImplicit) {
    memory_.lead += surprise * (1 - 1 / static_cast<double>(substeps_.count)) / 2;
  }
  drive_.advance(end.velocity + memory_.lead, dryFriction_);
  memory_.started = 1;
  memory_.joint = end;

  std::memcpy(state.data(), &memory_, sizeof memory_);
  std::memcpy(&state[sizeof(Memory) / sizeof(double)], kernelStateOf(drive_),
              kernelStateSize(drive_.actuator()) * sizeof(double));
  std::copy(link_.begin(), link_.end(), state.last(link_.size()).begin());
}

}  // namespace twinbench

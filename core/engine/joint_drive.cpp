#include "core/engine/joint_drive.h"

#include <cmath>
#include <cstring>

#include "core/actuator/kernels.h"
#include "core/engine/lane_buffer.h"

namespace twinbench {
namespace {

/// Calls `work(kernel, state)` with the numbers taken for the actuator's kernel and its state.
template <class Number, class Work>
auto withKernel(const ActuatorParameters& actuator, const double* kernel, Number* state, const Work& work) {
  return std::visit(
      [&]<class Parameters>(const Parameters& /*kind*/) {
        using Kernel = KernelOf<Parameters, double>;
        using State =
            std::conditional_t<std::is_const_v<Number>, const typename Kernel::State, typename Kernel::State>;
        return work(*reinterpret_cast<const Kernel*>(kernel), *reinterpret_cast<State*>(state));
      },
      actuator);
}

template <class Flat>
void assignFlat(std::vector<double>& numbers, const Flat& flat) {
  static_assert(std::is_trivially_copyable_v<Flat>);
  numbers.resize(numbersIn<Flat>);
  std::memcpy(numbers.data(), &flat, sizeof flat);
}

/// Any command may come, and a host's state may be that of a drive that is off.
Stages withCommands(Stages on) {
  on.add(stagesOf(Command<double>{.enable = 0, .stiffness = 0}));
  return on;
}

}  // namespace

JointDrive::JointDrive(const ActuatorParameters& actuator, JointState<double> start, double step,
                       NoiseSeeds seeds)
    : actuator_(actuator), parts_(partsOf(actuator)), step_(step), state_(stateSize(actuator)) {
  retune(actuator);
  withKernel(actuator_, kernel_.data(), state_.data(), [&](const auto& servo, auto& own) {
    own = servo.start(start, stages_);
    servo.seed(own, seeds);
  });
}

void JointDrive::retune(const ActuatorParameters& actuator) {
  actuator_ = actuator;
  parts_ = partsOf(actuator);
  const Timing timing(parts_, step_);
  ticksPerPeriod_ = std::llround(timing.period / step_);
  ticksPerOuterPeriod_ = std::llround(timing.outerPeriod / step_);
  isAveraged_ = timing.averagesOuterLoop;
  stages_.add(stagesOf(parts_, timing));
  std::visit(
      [&]<class Parameters>(const Parameters& kind) {
        assignFlat(kernel_, KernelOf<Parameters, double>(kind, parts_, timing));
      },
      actuator_);
}

std::size_t JointDrive::stateSize(const ActuatorParameters& actuator) {
  return std::visit(
      []<class Parameters>(const Parameters& /*kind*/) {
        return numbersIn<typename KernelOf<Parameters, double>::State>;
      },
      actuator);
}

void JointDrive::control(JointState<double> joint) {
  withKernel(actuator_, kernel_.data(), state_.data(), [&](const auto& servo, auto& own) {
    servo.control(own, command, joint, withCommands(stages_));
  });
}

double JointDrive::beginStep() {
  return withKernel(actuator_, kernel_.data(), state_.data(), [&](const auto& servo, auto& own) {
    return servo.beginStep(own, withCommands(stages_));
  });
}

double JointDrive::extraFrictionLimit() const {
  return withKernel(actuator_, kernel_.data(), state_.data(), [&](const auto& servo, const auto& own) {
    return servo.extraFrictionLimit(own, stages_);
  });
}

void JointDrive::advance(JointState<double> joint, double dryFriction) {
  withKernel(actuator_, kernel_.data(), state_.data(), [&](const auto& servo, auto& own) {
    servo.advance(own, joint, dryFriction, withCommands(stages_));
  });
}

void JointDrive::report(JointState<double> joint, Telemetry<double>& sample) const {
  reportJoint(command, joint, sample);
  withKernel(actuator_, kernel_.data(), state_.data(),
             [&](const auto& servo, const auto& own) { servo.report(own, sample, stages_); });
}

void JointDrive::forgetHistory() {
  chatter = {};
  withKernel(actuator_, kernel_.data(), state_.data(), [](const auto& servo, auto& own) {
    if constexpr (requires { own.source.electrics; }) {
      const auto cold = servo.source().electrics.start();
      own.source.electrics.temperature = cold.temperature;
      own.source.electrics.energy = cold.energy;
    }
  });
}

}  // namespace twinbench

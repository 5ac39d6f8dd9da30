#include "core/engine/joint_drive.h"

#include <cmath>

#include "core/engine/running.h"

namespace twinbench {

JointDrive::Holder::Holder(const AnyRunning& running) : running_(std::make_unique<AnyRunning>(running)) {}

JointDrive::Holder::Holder(const Holder& other) : Holder(*other.running_) {}

JointDrive::Holder& JointDrive::Holder::operator=(const Holder& other) {
  if (this != &other) {
    *running_ = *other.running_;
  }
  return *this;
}

JointDrive::Holder::~Holder() = default;

JointDrive::JointDrive(const ActuatorParameters& actuator, JointState<double> start, double step)
    : actuator_(actuator),
      step_(step),
      ticksPerPeriod_(std::llround(1 / (step * firmwareRateOf(actuator)))),
      running_(std::visit(
          [&]<class Parameters>(const Parameters& parameters) -> AnyRunning {
            const typename Running<Parameters>::Kernel kernel(parameters, step);
            return {Running<Parameters>{kernel, kernel.start(start)}};
          },
          actuator)) {}

void JointDrive::retune(const ActuatorParameters& actuator) {
  actuator_ = actuator;
  std::visit(
      [&]<class Parameters>(Running<Parameters>& each) {
        each.kernel = {std::get<Parameters>(actuator_), step_};
      },
      running_->kind);
}

void JointDrive::seed(std::uint32_t seed, std::uint32_t stream) {
  std::visit(
      [&]<class Parameters>(Running<Parameters>& each) {
        using Kernel = typename Running<Parameters>::Kernel;
        if constexpr (requires { &Kernel::seed; }) {
          Kernel::seed(each.state, seed, stream);
        }
      },
      running_->kind);
}

std::span<std::byte> JointDrive::kernelState() {
  return std::visit([](auto& each) { return std::as_writable_bytes(std::span(&each.state, 1)); },
                    running_->kind);
}

std::size_t JointDrive::kernelStateBytes(const ActuatorParameters& actuator) {
  return std::visit(
      []<class Parameters>(const Parameters& /*kind*/) {
        return sizeof(typename Running<Parameters>::Kernel::State);
      },
      actuator);
}

void JointDrive::control(std::int64_t tick, JointState<double> joint) {
  if (FirmwareTimer(ticksPerPeriod_, tick).isDue()) {
    std::visit(
        [&](auto& each) {
          each.kernel.control(each.state, command, joint);
          watchForChatter(tick, each.kernel.saturatedDemand(each.state));
        },
        running_->kind);
  }
}

double JointDrive::torque() const {
  return std::visit([](const auto& each) { return each.kernel.torque(each.state); }, running_->kind);
}

double JointDrive::extraFrictionLimit() const {
  return std::visit(
      []<class Parameters>(const Running<Parameters>& each) {
        if constexpr (HasEffects<Parameters>) {
          return each.kernel.extraFrictionLimit(each.state);
        }
        return 0.0;
      },
      running_->kind);
}

void JointDrive::advance(double velocity, double dryFriction) {
  std::visit([&](auto& each) { finishStep(each.kernel, each.state, velocity, dryFriction); }, running_->kind);
}

double JointDrive::busCurrent() const {
  return std::visit(
      [](const auto& each) {
        if constexpr (requires { each.state.source.electrics; }) {
          return each.kernel.source().electrics.busCurrent(each.state.source.electrics);
        }
        return 0.0;
      },
      running_->kind);
}

void JointDrive::setOtherCurrent(double current) {
  std::visit(
      [&](auto& each) {
        if constexpr (requires { each.state.source.electrics; }) {
          each.state.source.electrics.otherCurrent = current;
        }
      },
      running_->kind);
}

void JointDrive::write(const TickLog& log, std::size_t column, JointState<double> joint) const {
  std::visit(
      [&](const auto& each) { log.write(column, each.kernel, each.state, joint.position, joint.velocity); },
      running_->kind);
}

void JointDrive::forgetHistory() {
  chatter_ = {};
  std::visit(
      [](auto& each) {
        if constexpr (requires { each.state.source.electrics; }) {
          const auto cold = each.kernel.source().electrics.start();
          each.state.source.electrics.temperature = cold.temperature;
          each.state.source.electrics.energy = cold.energy;
        }
      },
      running_->kind);
}

void JointDrive::report(JointState<double> joint, Telemetry<double>& sample) const {
  reportJoint(command, joint, sample);
  std::visit([&](const auto& each) { each.kernel.report(each.state, sample); }, running_->kind);
}

}  // namespace twinbench

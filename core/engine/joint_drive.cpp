#include "core/engine/joint_drive.h"

#include <cmath>

namespace twinbench {

JointDrive::JointDrive(const ActuatorParameters& actuator, JointState<double> start, double step)
    : actuator_(actuator),
      step_(step),
      ticksPerPeriod_(std::llround(1 / (step * firmwareRateOf(actuator)))),
      running_(std::visit(
          [&]<class Parameters>(const Parameters& parameters) -> AnyRunning {
            const typename Running<Parameters>::Kernel kernel(parameters, step);
            return Running<Parameters>{kernel, kernel.start(start)};
          },
          actuator)) {}

void JointDrive::retune(const ActuatorParameters& actuator) {
  actuator_ = actuator;
  std::visit(
      [&]<class Parameters>(Running<Parameters>& each) {
        each.kernel = {std::get<Parameters>(actuator_), step_};
      },
      running_);
}

void JointDrive::seed(std::uint32_t seed, std::uint32_t stream) {
  if (auto* twin = std::get_if<Running<PmsmParameters>>(&running_)) {
    Pmsm<double>::seed(twin->state, seed, stream);
  }
}

void JointDrive::control(std::int64_t tick, JointState<double> joint) {
  if (FirmwareTimer(ticksPerPeriod_, tick).isDue()) {
    std::visit(
        [&](auto& each) {
          each.kernel.control(each.state, command, joint);
          watchForChatter(tick, each.kernel.saturatedDemand(each.state));
        },
        running_);
  }
}

double JointDrive::torque() const {
  return std::visit([](const auto& each) { return each.kernel.torque(each.state); }, running_);
}

void JointDrive::advance(double velocity) {
  std::visit([&](auto& each) { each.kernel.advance(each.state, velocity); }, running_);
}

void JointDrive::report(JointState<double> joint, Telemetry<double>& sample) const {
  reportJoint(command, joint, sample);
  std::visit([&](const auto& each) { each.kernel.report(each.state, sample); }, running_);
}

}  // namespace twinbench

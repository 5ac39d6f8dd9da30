#include "core/simulation/joint_drive.h"

#include <fmt/core.h>

namespace twinbench {

JointDrive::JointDrive(const JointSetup& setup, const Clock& clock)
    : setup_(&setup),
      values_(setup.parameters),
      actuator_(makeActuator(setup.actuatorKind, values_)),
      step_(clock.step()),
      ticksPerPeriod_(std::llround(clock.rate / firmwareRateOf(actuator_))),
      running_(start(actuator_, setup, step_)),
      positionReference_(setup.reference.series[Quantity::Position], 0.0),
      velocityReference_(setup.reference.series[Quantity::Velocity], 0.0),
      torqueReference_(setup.reference.series[Quantity::Torque], 0.0),
      enable_(setup.reference.enable, 1.0) {}

JointDrive::AnyRunning JointDrive::start(const ActuatorParameters& actuator, const JointSetup& setup,
                                         double step) {
  return std::visit(
      [&]<class Parameters>(const Parameters& parameters) -> AnyRunning {
        const typename Running<Parameters>::Kernel kernel(parameters, step);
        return Running<Parameters>{kernel, kernel.start({setup.initialPosition, setup.initialVelocity})};
      },
      actuator);
}

Command<double> JointDrive::commandAt(double time) {
  // A sample takes effect at the firmware's nearest tick; one exactly halfway waits for the later tick.
  const double horizon = time + 0.5 * static_cast<double>(ticksPerPeriod_) * step_ - timeTolerance;
  return {positionReference_.before(horizon), velocityReference_.before(horizon),
          torqueReference_.before(horizon), enable_.before(horizon) != 0 ? 1.0 : 0.0};
}

void JointDrive::control(double time, JointState<double> joint) {
  std::visit(
      [&](auto& running) {
        if (ticksUntilDue_ == 0) {
          const Command<double> command = commandAt(time);
          running.kernel.control(running.state, command, joint);
          sample_.referencePosition = command.position;
          sample_.referenceVelocity = command.velocity;
          sample_.referenceTorque = command.torque;
          ticksUntilDue_ = ticksPerPeriod_;
        }
        running.kernel.report(running.state, sample_);
        torque_ = running.kernel.torque(running.state);
      },
      running_);
  --ticksUntilDue_;
  sample_.position = joint.position;
  sample_.velocity = joint.velocity;
  sample_.motorPosition = joint.position;  // The gear is rigid.
  chatter_.observe(time, sample_);
}

void JointDrive::advance(double velocity) {
  std::visit([&](auto& running) { running.kernel.advance(running.state, velocity); }, running_);
}

void JointDrive::set(const std::string& path, double value) {
  const ParameterInfo* info = findParameter(parametersOf(setup_->actuatorKind), path);
  if (info == nullptr || info->is(FixedInRun) || !info->range.contains(value)) {
    throw InputError(fmt::format("{}: {} cannot become {:g} during a run", setup_->name, path, value));
  }
  values_[path] = value;
  actuator_ = makeActuator(setup_->actuatorKind, values_);
  std::visit(
      [&]<class Parameters>(Running<Parameters>& running) {
        running.kernel = {std::get<Parameters>(actuator_), step_};
      },
      running_);
}

Warnings JointDrive::warnings() const {
  Warnings warnings;
  for (const std::string& doubt : doubtsAbout(actuator_)) {
    warnings.push_back(fmt::format("{}: {}", setup_->name, doubt));
  }
  if (chatter_.chatters()) {
    warnings.push_back(
        fmt::format("{} chatters between its torque limits from {:.4g} s on ({} reversals). The loop is "
                    "unstable with these "
                    "gains and this inertia.",
                    setup_->name, chatter_.began(), chatter_.reversals()));
  }
  return warnings;
}

}  // namespace twinbench

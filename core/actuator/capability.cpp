#include "core/actuator/capability.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace twinbench {

double torqueAvailable(const ActuatorParameters& actuator, double speed) {
  const auto* twin = std::get_if<PmsmParameters>(&actuator);
  if (twin == nullptr || std::isinf(twin->drive.busVoltage)) {
    return stallTorqueOf(actuator);
  }
  const Motor& motor = twin->motor;
  const double voltage = twin->drive.busVoltage / std::numbers::sqrt3;
  const double electricalSpeed = motor.polePairs * twin->gear.ratio * speed;
  const double emf = electricalSpeed * motor.fluxLinkage;
  const double squaredImpedance =
      std::pow(motor.resistance, 2) + std::pow(electricalSpeed * motor.inductanceQ, 2);
  const double discriminant =
      std::pow(motor.resistance * emf, 2) - squaredImpedance * (emf * emf - voltage * voltage);
  const double current =
      discriminant < 0 ? -unlimited : (std::sqrt(discriminant) - motor.resistance * emf) / squaredImpedance;
  return twin->torqueConstant() * std::clamp(current, -twin->drive.currentLimit, twin->drive.currentLimit);
}

bool canDeliver(const ActuatorParameters& actuator, double torque, double speed) {
  return torque <= torqueAvailable(actuator, speed) && -torque <= torqueAvailable(actuator, -speed);
}

double topSpeedOf(const ActuatorParameters& actuator) {
  const auto* twin = std::get_if<PmsmParameters>(&actuator);
  return twin == nullptr ? unlimited
                         : 1.5 * twin->drive.busVoltage / std::numbers::sqrt3 / twin->torqueConstant();
}

double continuousTorqueOf(const ActuatorParameters& actuator) {
  const auto* twin = std::get_if<PmsmParameters>(&actuator);
  return twin == nullptr ? unlimited : twin->torqueConstant() * twin->drive.continuousCurrent;
}

}  // namespace twinbench

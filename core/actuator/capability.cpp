#include "core/actuator/capability.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace twinbench {
namespace {

/// A cylinder's force at rest on its weaker side, and the speed that takes all of it.
struct CylinderReach {
  double force = 0.0;
  double speed = 0.0;
};

std::optional<CylinderReach> reachOf(const ActuatorParameters& actuator) {
  if (const auto* oil = std::get_if<HydraulicParameters>(&actuator)) {
    const double a = oil->cylinder.areaA();
    const double b = oil->cylinder.areaB();
    const double force = oil->fluid.supplyPressure * b;
    return CylinderReach{
        force, oil->fluid.ratedFlow * std::sqrt(force / oil->fluid.ratedDrop / (a * a * a + b * b * b))};
  }
  if (const auto* air =
          std::get_if<PneumaticParameters>(&actuator)) {  // As fast as a choked port empties chamber A.
    return CylinderReach{air->fluid.supplyPressure * air->cylinder.areaB(),
                         air->fluid.conductance * Air::referencePressure / air->cylinder.areaA()};
  }
  return std::nullopt;
}

/// The most that the voltage drives at this speed. Only three phases lose some of it to their inductance.
double currentAt(const ActuatorParameters& actuator, const EquivalentMotor& motor, double speed) {
  if (std::isinf(motor.voltage)) {
    return unlimited;
  }
  const PmsmParameters* twin = pmsmOf(actuator);
  const double reactance =
      twin != nullptr ? twin->motor.polePairs * twin->gear.ratio * speed * motor.inductance : 0.0;
  const double emf = motor.torqueConstant * speed;
  const double squaredImpedance = std::pow(motor.resistance, 2) + std::pow(reactance, 2);
  const double discriminant =
      std::pow(motor.resistance * emf, 2) - squaredImpedance * (emf * emf - motor.voltage * motor.voltage);
  return discriminant < 0 ? -unlimited
                          : (std::sqrt(discriminant) - motor.resistance * emf) / squaredImpedance;
}

double torqueOfCurrent(const EquivalentMotor& motor, const ServoParts& parts, double current) {
  const double saturation = parts.iron.saturationCurrent;
  return motor.torqueConstant * (std::isinf(current) ? std::copysign(saturation, current)
                                                     : current / std::hypot(1, current / saturation));
}

}  // namespace

double torqueAvailable(const ActuatorParameters& actuator, double speed) {
  const ServoParts parts = partsOf(actuator);
  double torque = unlimited;
  if (const std::optional<EquivalentMotor> motor = equivalentMotorOf(actuator)) {
    torque =
        torqueOfCurrent(*motor, parts, clip(currentAt(actuator, *motor, speed), parts.drive.currentLimit));
  } else if (const std::optional<CylinderReach> reach = reachOf(actuator)) {
    torque = reach->force * (1 - std::pow(std::max(speed, 0.0) / reach->speed, 2));
  }
  return clip(torque, parts.limit.torque);
}

double stallTorqueOf(const ActuatorParameters& actuator) {
  return torqueAvailable(actuator, 0);
}

bool canDeliver(const ActuatorParameters& actuator, double torque, double speed) {
  return torque <= torqueAvailable(actuator, speed) && -torque <= torqueAvailable(actuator, -speed) &&
         std::abs(speed) <= partsOf(actuator).limit.speed;
}

double topSpeedOf(const ActuatorParameters& actuator) {
  const std::optional<EquivalentMotor> motor = equivalentMotorOf(actuator);
  return motor ? motor->voltage / motor->torqueConstant
               : reachOf(actuator).value_or(CylinderReach{0, unlimited}).speed;
}

double continuousTorqueOf(const ActuatorParameters& actuator) {
  const std::optional<EquivalentMotor> motor = equivalentMotorOf(actuator);
  const ServoParts parts = partsOf(actuator);
  return motor && std::isfinite(parts.drive.continuousCurrent)
             ? torqueOfCurrent(*motor, parts, parts.drive.continuousCurrent)
             : unlimited;
}

}  // namespace twinbench

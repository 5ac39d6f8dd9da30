#include "core/actuator/capability.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/actuator/parts/number.h"

namespace twinbench {
namespace {

/// A cylinder's force at rest on its weaker side, and the speed that takes all of it.
struct CylinderLimits {
  double force = 0.0;
  double speed = 0.0;
};

std::optional<CylinderLimits> cylinderLimitsOf(const ActuatorParameters& actuator) {
  if (const auto* oil = std::get_if<HydraulicParameters>(&actuator)) {
    const double a = oil->cylinder.areaA();
    const double b = oil->cylinder.areaB();
    const double force = oil->fluid.supplyPressure * b;
    return CylinderLimits{
        force, oil->fluid.ratedFlow * std::sqrt(force / oil->fluid.ratedDrop / (a * a * a + b * b * b))};
  }
  if (const auto* air =
          std::get_if<PneumaticParameters>(&actuator)) {  // As fast as a choked port empties chamber A.
    return CylinderLimits{air->fluid.supplyPressure * air->cylinder.areaB(),
                          air->fluid.conductance * Air::referencePressure / air->cylinder.areaA()};
  }
  return std::nullopt;
}

/// The largest current that the voltage can drive at this speed: the root of (R·i + K·ω)² + (X·i)² = V².
double currentAt(const EquivalentMotor& motor, double speed, double reactance) {
  if (std::isinf(motor.voltage)) {
    return unlimited;
  }
  const double emf = motor.torqueConstant * speed;
  const double squaredImpedance = std::pow(motor.resistance, 2) + std::pow(reactance, 2);
  const double discriminant =
      std::pow(motor.resistance * emf, 2) - squaredImpedance * (emf * emf - motor.voltage * motor.voltage);
  return discriminant < 0 ? -unlimited
                          : (std::sqrt(discriminant) - motor.resistance * emf) / squaredImpedance;
}

double torqueOfCurrent(const EquivalentMotor& motor, double saturation, double current) {
  if (std::isinf(current) || std::isinf(saturation)) {
    return motor.torqueConstant * clip(current, saturation);
  }
  return motor.torqueConstant * (current / std::hypot(1, current / saturation));
}

}  // namespace

TorqueEnvelope::TorqueEnvelope(const ActuatorParameters& actuator) : motor_(equivalentMotorOf(actuator)) {
  const ServoParts parts = partsOf(actuator);
  currentLimit_ = parts.drive.currentLimit;
  saturationCurrent_ = parts.iron.saturationCurrent;
  torqueLimit_ = parts.limit.torque;
  if (const PmsmParameters* twin = pmsmOf(actuator)) {
    reactancePerSpeed_ = twin->motor.polePairs * twin->gear.ratio * motor_->inductance;
  }
  if (const std::optional<CylinderLimits> cylinder = cylinderLimitsOf(actuator)) {
    cylinderForce_ = cylinder->force;
    cylinderSpeed_ = cylinder->speed;
  }
  stall_ = at(0);
  ceiling_ =
      motor_ ? clip(torqueOfCurrent(*motor_, saturationCurrent_, currentLimit_), torqueLimit_) : stall_;
}

double TorqueEnvelope::at(double speed) const {
  const double torque =
      motor_ ? torqueOfCurrent(*motor_, saturationCurrent_,
                               clip(currentAt(*motor_, speed, reactancePerSpeed_ * speed), currentLimit_))
             : cylinderForce_ * (1 - std::pow(std::max(speed, 0.0) / cylinderSpeed_, 2));
  return clip(torque, torqueLimit_);
}

double torqueAvailable(const ActuatorParameters& actuator, double speed) {
  return TorqueEnvelope(actuator).at(speed);
}

double stallTorqueOf(const ActuatorParameters& actuator) {
  return torqueAvailable(actuator, 0);
}

double topSpeedOf(const ActuatorParameters& actuator) {
  const std::optional<EquivalentMotor> motor = equivalentMotorOf(actuator);
  return motor ? motor->voltage / motor->torqueConstant
               : cylinderLimitsOf(actuator).value_or(CylinderLimits{0, unlimited}).speed;
}

double continuousTorqueOf(const ActuatorParameters& actuator) {
  const std::optional<EquivalentMotor> motor = equivalentMotorOf(actuator);
  const ServoParts parts = partsOf(actuator);
  return motor && std::isfinite(parts.drive.continuousCurrent)
             ? torqueOfCurrent(*motor, parts.iron.saturationCurrent, parts.drive.continuousCurrent)
             : unlimited;
}

}  // namespace twinbench

// What simulators would put in an actuator's place.

#include "core/actuator/actuator.h"

namespace twinbench {
namespace {

PdControl proportionalPartOf(const ActuatorParameters& actuator) {
  const ServoParts parts = partsOf(actuator);
  const Control& control = parts.control;
  const bool impedance = control.mode == ControlMode::Impedance;
  const std::optional<EquivalentMotor> motor = equivalentMotorOf(actuator);
  const bool limitsCurrent = pmsmOf(actuator) != nullptr || std::holds_alternative<DcParameters>(actuator);
  return {.mode = modeOf(actuator),
          .stiffness = impedance ? control.stiffness : control.positionKp * control.velocityKp,
          .damping = impedance ? control.damping : control.velocityKp,
          .torqueLimit = limitsCurrent
                             ? std::min(motor->torqueConstant * parts.drive.currentLimit, parts.limit.torque)
                             : stallTorqueOf(actuator)};
}

/// A servo with no current loop is damped by its back-EMF, which the baselines lack or cancel.
PdControl baselineControlOf(const ActuatorParameters& actuator) {
  PdControl control = proportionalPartOf(actuator);
  if (const auto* servo = std::get_if<DcServoParameters>(&actuator)) {
    control.damping += std::pow(servo->torqueConstant(), 2) / servo->motor.resistance;
  }
  return control;
}

/// Without the command bus, which a simulator does not have.
template <class Parameters>
ParameterSet setOf(Parameters baseline, const std::string& name) {
  ParameterSet set{.name = name, .kind = std::string(Parameters::kind)};
  for (const BoundField& each : boundFieldsOf(baseline)) {
    if (const std::string path = each.path();
        !isAmongWords(path, "control.delay control.jitter control.loss")) {
      set.values[path] = each.value;
      set.sources[path] = {Origin::Assumed, "derived from the twin's gains and limits"};
    }
  }
  return set;
}

}  // namespace

double dampingRatioOf(const ActuatorParameters& actuator, double inertia, double viscous) {
  PdControl control = baselineControlOf(actuator);
  if (commandedQuantity(control.mode) != Quantity::Position || control.stiffness == 0) {
    return 0.0;
  }
  if (const Control cascade = partsOf(actuator).control; cascade.mode == ControlMode::Position) {
    // In J·s³ + kv·s² + (kv·kp + ki)·s + ki·kp, the last term reduces the damping, to zero at the
    // Routh-Hurwitz limit.
    control.stiffness += cascade.velocityKi;
    control.damping -= inertia * cascade.velocityKi * cascade.positionKp / control.stiffness;
  }
  return (control.damping + viscous) / (2 * std::sqrt(control.stiffness * inertia));
}

ParameterSet idealCounterpart(const ActuatorParameters& actuator) {
  const auto* ideal = std::get_if<IdealPdParameters>(&actuator);
  ParameterSet set = setOf(ideal != nullptr ? *ideal : IdealPdParameters{baselineControlOf(actuator)},
                           "Ideal PD, same gains");
  // Even a zero would replace the model's own.
  for (const char* path : {"motor.inertia", "friction.coulomb", "friction.viscous"}) {
    if (set.values.at(path) == 0) {
      set.values.erase(path);
      set.sources.erase(path);
    }
  }
  return set;
}

ParameterSet dcmotorCounterpart(const ActuatorParameters& actuator) {
  const std::optional<EquivalentMotor> motor = equivalentMotorOf(actuator);
  if (!motor) {
    throw InputError("MuJoCo's dcmotor can only stand in for an actuator that has an electric motor");
  }
  const ServoParts parts = partsOf(actuator);
  return setOf(DcmotorParameters{.control = baselineControlOf(actuator),
                                 .drive = {.busVoltage = motor->voltage},
                                 .motor = {motor->resistance, motor->inductance,
                                           motor->torqueConstant / parts.gear.ratio, parts.rotorInertia},
                                 .gear = parts.gear,
                                 .friction = parts.friction},
               "MuJoCo dcmotor, same gains");
}

}  // namespace twinbench

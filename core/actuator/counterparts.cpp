// What simulators would put in an actuator's place.

#include "core/actuator/actuator.h"

namespace twinbench {
namespace {

/// A servo with no current loop is damped by its back-EMF, which the baselines lack or cancel.
PdControl baselineControlOf(const ActuatorParameters& actuator) {
  const ServoParts parts = partsOf(actuator);
  const LinearGains gains = linearised(parts.control.law).proportional;
  const std::optional<EquivalentMotor>& motor = parts.source.motor;
  return {.mode = parts.control.mode,
          .stiffness = gains.position,
          .damping = gains.velocity + parts.source.damping,
          .torqueLimit = motor && parts.source.hasCurrentLoop
                             ? std::min(motor->torqueConstant * parts.drive.currentLimit, parts.limit.torque)
                             : stallTorqueOf(actuator)};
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
  // In J·s³ + d·s² + k·s + i, the last term reduces the damping, to zero at the Routh-Hurwitz limit.
  const LinearGains integral = linearised(partsOf(actuator).control.law).integral;
  control.stiffness += integral.velocity;
  control.damping -= inertia * integral.position / control.stiffness;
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

#pragma once

#include <variant>

#include "core/actuator/ideal_pd.h"
#include "core/actuator/parameter_set.h"
#include "core/actuator/pmsm.h"

namespace twinbench {

/// The list of actuator kinds. The first is the default.
using ActuatorParameters = std::variant<PmsmParameters, IdealPdParameters>;

/// Throws InputError for an unknown kind, or a missing value that has no default.
ActuatorParameters makeActuator(std::string_view kind, const ParameterValues& values);

ControlMode modeOf(const ActuatorParameters& actuator);
double firmwareRateOf(const ActuatorParameters& actuator);
ShaftLoad shaftLoadOf(const ActuatorParameters& actuator);
bool hasMotor(const ActuatorParameters& actuator);

/// The most torque that its current and voltage limits allow at standstill.
double stallTorqueOf(const ActuatorParameters& actuator);

/// The damping ratio of its position loop on `inertia`, with `viscous` friction; 0 if it has no such loop.
double dampingRatioOf(const ActuatorParameters& actuator, double inertia, double viscous);

/// The larger of its encoders' steps, at the output; 0 if they are exact.
double encoderStepOf(const ActuatorParameters& actuator);

/// Values that are allowed, but that cannot be what the user means.
Warnings doubtsAbout(const ActuatorParameters& actuator);

/// The ideal PD that a simulator would be given for this actuator: the same mode, proportional gains and
/// peak torque.
ParameterSet idealCounterpart(const ActuatorParameters& actuator);

}  // namespace twinbench

#pragma once

#include <optional>
#include <variant>

#include "core/actuator/parameter_set.h"
#include "core/actuator/sources/cylinder.h"
#include "core/actuator/sources/mujoco_dcmotor.h"
#include "core/actuator/sources/pmsm.h"
#include "core/actuator/sources/torque_source.h"

namespace twinbench {

/// The list of actuator kinds. The first is the default, and the last is the first with effects.
using ActuatorParameters =
    std::variant<PmsmParameters, IdealPdParameters, DcParameters, DcServoParameters, TorqueSourceParameters,
                 HydraulicParameters, PneumaticParameters, DcmotorParameters, DetailedPmsmParameters>;

template <class Kernel>
inline constexpr bool isServo = false;
template <template <class> class Source, class T>
inline constexpr bool isServo<Servo<Source, T>> = true;

/// Whether the kind's kernel is a `Servo`, which has the optional effects.
template <class Parameters>
concept HasEffects = isServo<typename Parameters::template Kernel<double>>;

/// Throws InputError for an unknown kind, a missing value that has no default, or values that do not fit
/// together.
ActuatorParameters makeActuator(std::string_view kind, const ParameterValues& values);

/// A PMSM with the kernel that has the effects, even if none is on. Other kinds stay as they are.
ActuatorParameters withEffects(const ActuatorParameters& actuator);
bool hasEffects(const ActuatorParameters& actuator);

/// Null for other kinds.
const PmsmParameters* pmsmOf(const ActuatorParameters& actuator);
ServoParts partsOf(const ActuatorParameters& actuator);
/// Whether it is a simulator's stand-in, which sees the true state.
bool isBaseline(const ActuatorParameters& actuator);
bool isCylinder(const ActuatorParameters& actuator);
bool has(const ActuatorParameters& actuator, Feature feature);

/// A brushed motor at the output, with the same torque, loss and top speed.
struct EquivalentMotor {
  double torqueConstant = 0.0;
  double resistance = 0.0;  ///< At a duty cycle of 1.
  double inductance = 0.0;
  double voltage = 0.0;
};
std::optional<EquivalentMotor> equivalentMotorOf(const ActuatorParameters& actuator);

/// The time constant with which the torque follows the demand, in s.
double torqueLagOf(const ActuatorParameters& actuator);

/// Makes a loose (non-rigid) drivetrain ready for steps of `step` s on a joint that shows `inertia` when the
/// others are free. One with no stiffness of its own gets about the highest that is safe. Throws InputError
/// if a spring is too stiff.
ActuatorParameters fittedToStep(ActuatorParameters actuator, double inertia, double step);

ControlMode modeOf(const ActuatorParameters& actuator);
double firmwareRateOf(const ActuatorParameters& actuator);
/// The inertia and friction that the actuator adds to its joint, as if the drivetrain were rigid.
ShaftLoad shaftLoadOf(const ActuatorParameters& actuator);
bool hasMotor(const ActuatorParameters& actuator);

/// The largest torque that its limits allow at standstill.
double stallTorqueOf(const ActuatorParameters& actuator);

/// The damping ratio of its position loop on `inertia`, with `viscous` friction; 0 if it has no such loop.
double dampingRatioOf(const ActuatorParameters& actuator, double inertia, double viscous);

/// The larger of its encoders' steps, at the output; 0 if they are exact.
double encoderStepOf(const ActuatorParameters& actuator);

/// Values that are allowed, but that cannot be what the user means.
Warnings warningsAbout(const ActuatorParameters& actuator);

/// The ideal PD that a simulator would be given for this actuator: the same mode, proportional gains and
/// peak torque.
ParameterSet idealCounterpart(const ActuatorParameters& actuator);

/// MuJoCo's `dcmotor` with the gains of `idealCounterpart`, and the motor's constants, inertia and plain
/// friction. Throws InputError if there is no motor.
ParameterSet dcmotorCounterpart(const ActuatorParameters& actuator);

}  // namespace twinbench

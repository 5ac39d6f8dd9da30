#pragma once

#include <span>

#include "core/actuator/engine_load.h"
#include "core/mechanism/plant/plant.h"
#include "core/simulation/experiment.h"

namespace twinbench {

/// The joint's actuator. One that has a disturbance or a load is metered. Throws InputError.
ActuatorParameters actuatorOf(const JointSetup& joint);
ActuatorParameters actuatorOf(const JointSetup& joint, const ParameterValues& values);
std::vector<ActuatorParameters> actuatorsOf(const Experiment& experiment);

/// Whether its actuator, or any joint's, has a thermal model.
bool hasHeat(const JointSetup& joint);
bool hasHeat(const Experiment& experiment);

/// The experiment's joints as a plant takes them, with these actuators.
std::vector<DrivenJoint> drivenJointsOf(const Experiment& experiment,
                                        std::span<const ActuatorParameters> actuators,
                                        ShaftLoad (*loadOf)(const ActuatorParameters&));

/// The experiment's own, or with contacts off, that without its meshes. It lives as long as the own one.
const Mechanism& simulatedMechanismOf(const Experiment& experiment);

/// That mechanism, in its initial state and with its actuators' inertia and friction, as if every
/// drivetrain were rigid.
Plant makePlant(const Experiment& experiment, double step);
/// The plant for a run: as `makePlant`, but with `engineLoadOf` each actuator.
Plant makeRunPlant(const Experiment& experiment, double step);
/// The same, but without its meshes even if contacts are on, so it is not for stepping.
Plant makeExportedPlant(const Experiment& experiment, double step);

/// What any run of the experiment would say of its model and its actuators' values.
Warnings setUpWarnings(const Experiment& experiment);

}  // namespace twinbench

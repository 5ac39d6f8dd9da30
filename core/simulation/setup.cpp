#include "core/simulation/setup.h"
#include "core/mechanism/bare_model.h"

namespace twinbench {
namespace {

Plant plantWith(const Mechanism& mechanism, const Experiment& experiment, double step,
                ShaftLoad (*loadOf)(const ActuatorParameters&)) {
  return {mechanism, experiment.bodyValues, drivenJointsOf(experiment, actuatorsOf(experiment), loadOf), step,
          experiment.fittings};
}

}  // namespace

ActuatorParameters actuatorOf(const JointSetup& joint) {
  return actuatorOf(joint, joint.parameters);
}

ActuatorParameters actuatorOf(const JointSetup& joint, const ParameterValues& values) {
  const ActuatorParameters actuator = makeActuator(joint.actuatorKind, values);
  const bool isPlain = joint.reference.disturbance.empty() && joint.reference.load.empty() &&
                       joint.measured.series.others.empty();
  return isPlain ? actuator : withMeter(actuator);
}

bool hasHeat(const JointSetup& joint) {
  return has(partsOf(actuatorOf(joint)), Feature::Heat);
}

bool hasHeat(const Experiment& experiment) {
  return std::any_of(experiment.joints.begin(), experiment.joints.end(),
                     [](const JointSetup& joint) { return hasHeat(joint); });
}

std::vector<ActuatorParameters> actuatorsOf(const Experiment& experiment) {
  std::vector<ActuatorParameters> actuators;
  actuators.reserve(experiment.joints.size());
  for (const JointSetup& joint : experiment.joints) {
    actuators.push_back(actuatorOf(joint));
  }
  return actuators;
}

std::vector<DrivenJoint> drivenJointsOf(const Experiment& experiment,
                                        std::span<const ActuatorParameters> actuators,
                                        ShaftLoad (*loadOf)(const ActuatorParameters&)) {
  std::vector<DrivenJoint> joints;
  joints.reserve(experiment.joints.size());
  for (const JointSetup& joint : experiment.joints) {
    const ShaftLoad load = loadOf(actuators[joints.size()]);
    joints.push_back({experiment.mechanism->joint(joint.name), load.inertia, load.friction.coulomb,
                      load.friction.viscous, joint.initialPosition, joint.initialVelocity,
                      OwnDynamics::statedIn(joint.parameters)});
  }
  return joints;
}

const Mechanism& simulatedMechanismOf(const Experiment& experiment) {
  return experiment.fittings.contacts ? *experiment.mechanism : *withoutMeshes(experiment.mechanism);
}

Plant makePlant(const Experiment& experiment, double step) {
  return plantWith(simulatedMechanismOf(experiment), experiment, step, shaftLoadOf);
}

Plant makeRunPlant(const Experiment& experiment, double step) {
  return plantWith(simulatedMechanismOf(experiment), experiment, step, engineLoadOf);
}

Plant makeExportedPlant(const Experiment& experiment, double step) {
  return plantWith(*withoutMeshes(experiment.mechanism), experiment, step, engineLoadOf);
}

Warnings setUpWarnings(const Experiment& experiment) {
  Warnings warnings = makeRunPlant(experiment, experiment.maxTimeStep).warnings();
  for (const JointSetup& joint : experiment.joints) {
    addUnique(warnings, foundIn(joint.name, warningsAbout(actuatorOf(joint))));
  }
  return warnings;
}

}  // namespace twinbench

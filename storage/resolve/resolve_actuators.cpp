#include "storage/resolve/resolve_actuators.h"

#include <fmt/core.h>

#include "core/actuator/parts/number.h"
#include "core/simulation/simulation.h"
#include "storage/resolve/resolve_recording.h"

namespace twinbench {
namespace {

/// Samples a torque; or a switch, which is on at 0.5 and above.
Series samplesOf(const ReferenceSpec& input, bool isSwitch, Motion motion, const ExperimentBundle& bundle,
                 Experiment& experiment) {
  Series samples;
  if (const auto* recorded = std::get_if<RecordingUse>(&input)) {
    const ChosenSignals signals = readSignals(bundle, *recorded, motion, experiment.warnings);
    samples = (isSwitch ? signals.enable : signals.channels[Quantity::Torque]).withoutMissing();
    if (samples.empty()) {
      throw InputError(fmt::format("needs a channel for `{}`", isSwitch ? "enable" : "torque"));
    }
  } else {
    GeneratedReference generated = std::get<GeneratedReference>(input);
    if (generated.quantity && (isSwitch || generated.quantity != Quantity::Torque)) {
      throw InputError(isSwitch ? "its values must be 0 or 1, with no unit"
                                : "its values must be torques or forces");
    }
    if (auto* segments = std::get_if<Segments>(&generated.profile)) {
      readRecordedSegments(*segments, generated.recordings, bundle, Quantity::Torque, motion,
                           experiment.warnings);
    }
    samples = std::visit(
        [&](const auto& profile) {
          return sampleProfile(profile, Quantity::Torque, bundle.spec.simulation.referenceRate,
                               experiment.end)
              .series[Quantity::Torque];
        },
        generated.profile);
  }
  if (isSwitch) {
    for (double& value : samples.value) {
      value = flagOf(value >= 0.5);
    }
  }
  return samples;
}

void checkSupplies(const Experiment& experiment) {
  std::map<double, std::pair<std::string, ServoParts>> firsts;
  for (const JointSetup& joint : experiment.joints) {
    const ServoParts parts = partsOf(actuatorOf(joint));
    const auto& [name, first] = firsts.try_emplace(parts.supply.shared, joint.name, parts).first->second;
    if (parts.supply.shared > 0 &&
        (first.supply != parts.supply || first.drive.busVoltage != parts.drive.busVoltage)) {
      throw InputError(
          fmt::format("{} and {} share a supply, so their drive.bus_voltage, supply.resistance and "
                      "supply.time_constant must agree",
                      name, joint.name));
    }
  }
}

}  // namespace

void resolveInputs(const ExperimentBundle& bundle, Experiment& experiment) {
  for (std::size_t joint = 0; joint < experiment.joints.size(); ++joint) {
    const JointSpec& spec = bundle.spec.joints[joint];
    Reference& reference = experiment.joints[joint].reference;
    const std::array targets{&reference.disturbance, &reference.load, &reference.enable};
    reference.period =
        std::holds_alternative<RecordingUse>(spec.reference) ? 0.0 : 1 / bundle.spec.simulation.referenceRate;
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (const std::optional<ReferenceSpec>& input = spec.inputs[i]) {
        *targets[i] = locateErrors(fmt::format("joint {}: {}", spec.name, jointInputNames[i]), [&] {
          return samplesOf(*input, targets[i] == &reference.enable, bundle.motionOf(spec), bundle,
                           experiment);
        });
      }
    }
  }
}

void checkActuators(const Experiment& experiment) {
  checkSupplies(experiment);
  std::vector<double> inertias;
  for (std::size_t i = 0; i < experiment.joints.size(); ++i) {
    const JointSetup& joint = experiment.joints[i];
    const ActuatorParameters actuator = actuatorOf(joint);
    if (isCylinder(actuator) && experiment.mechanism->joint(joint.name).motion != Motion::Linear) {
      throw InputError(fmt::format("joint {}: is a hinge, and a cylinder needs a slide", joint.name));
    }
    if (partsOf(actuator).isLoose() || isCylinder(actuator)) {
      const double step = Clock::of(experiment).step();
      if (inertias.empty()) {
        inertias = makeRunPlant(experiment, step).apparentInertias();
      }
      locateErrors("joint " + joint.name, [&] { return fittedToStep(actuator, inertias[i], step); });
    }
  }
}

}  // namespace twinbench

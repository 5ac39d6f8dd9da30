#include "app/live/connection.h"

#include <algorithm>

#include "core/base/text.h"

namespace twinbench {

JointTelemetry& Connection::joint(const std::string& name) {
  const auto found = std::ranges::find(joints, name, &JointTelemetry::name);
  return found != joints.end() ? *found : joints.emplace_back(JointTelemetry{name});
}

void applyBand(Connection& connection, const ExperimentBundle& bundle, const std::string& assignment) {
  const std::size_t equals = assignment.rfind('=');
  const std::size_t colon = assignment.rfind(':', equals);
  const std::string_view name = trim(std::string_view(assignment).substr(0, equals).substr(colon + 1));
  const auto* signal = std::ranges::find(measuredSignals, name, [](Signal each) { return nameOf(each); });
  if (equals == std::string::npos || signal == measuredSignals.end()) {
    throw InputError("must be [JOINT:]SIGNAL=VALUE, for position, velocity, torque or load_cell");
  }
  std::vector<JointSpec> joints = bundle.spec.joints;
  if (colon != std::string::npos) {
    joints = {bundle.spec.joints[bundle.jointIndex(assignment.substr(0, colon))]};
  }
  for (const JointSpec& joint : joints) {
    const std::string_view unit = unitOf(*signal).on(bundle.motionOf(joint));
    connection.joint(joint.name).bands[*signal] =
        above(0).check(parseQuantity(assignment.substr(equals + 1), unit), unit);
  }
}

std::vector<JointTelemetry> telemetryOf(Connection connection, const ExperimentBundle& bundle) {
  std::vector<JointTelemetry> joints;
  for (const JointSpec& spec : bundle.spec.joints) {
    JointTelemetry& joint = joints.emplace_back(connection.joint(spec.name));
    for (const Quantity quantity : quantities) {
      if (spec.measured) {
        double& band = joint.bands[measurementOf(quantity, spec.measured->atLoadCell)];
        if (!(band > 0)) {
          band = spec.measured->tolerance[quantity];
        }
      }
    }
  }
  return joints;
}

}  // namespace twinbench

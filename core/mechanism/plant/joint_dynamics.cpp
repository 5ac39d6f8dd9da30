#include "core/mechanism/plant/joint_dynamics.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"

namespace twinbench {

OwnDynamics OwnDynamics::statedIn(const ParameterValues& parameters) {
  return {parameters.contains("motor.inertia"), parameters.contains("friction.coulomb"),
          parameters.contains("friction.viscous")};
}

JointDynamics OwnDynamics::keptOf(JointDynamics ofModel) const {
  if (armature) {
    ofModel.armature = 0.0;
  }
  if (coulomb) {
    ofModel.coulomb = 0.0;
  }
  if (viscous) {
    ofModel.viscous = 0.0;
    std::ranges::fill(ofModel.dampingPolynomial, 0.0);
  }
  return ofModel;
}

Warnings OwnDynamics::notesOn(const std::string& joint, const JointDynamics& ofModel) const {
  std::vector<std::string> replaced;
  if (armature && ofModel.armature > 0) {
    replaced.push_back(fmt::format("armature {:g}", ofModel.armature));
  }
  if (coulomb && ofModel.coulomb > 0) {
    replaced.push_back(fmt::format("friction {:g}", ofModel.coulomb));
  }
  if (viscous && (ofModel.viscous > 0 || !ofModel.dampingPolynomial.empty())) {
    replaced.push_back(fmt::format("damping {:g}", ofModel.viscous));
  }
  if (replaced.empty()) {
    return {};
  }
  return {
      Finding::note("joint-dynamics-replaced", joint,
                    fmt::format("{}: the actuator's own values replace the model's {}. If those belong to "
                                "the load, set mechanism.add_joint_dynamics = true.",
                                joint, join(replaced)))};
}

}  // namespace twinbench

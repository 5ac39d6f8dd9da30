#include <fmt/core.h>

#include <cmath>

#include "core/export/plain_values.h"

namespace twinbench {
namespace {

std::string pythonString(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    const bool isPlain = static_cast<unsigned char>(letter) >= ' ' && letter != '"' && letter != '\\';
    if (isPlain) {
      quoted += letter;
    } else {
      quoted += fmt::format("\\x{:02x}", letter);
    }
  }
  return quoted + '"';
}

std::string actuatorText(const PlainJoint& joint) {
  const PlainValues& values = joint.values;
  const bool isMotor = std::isfinite(values.saturationTorque) && std::isfinite(values.topSpeed);
  std::string text = fmt::format("    {0}: {1}(\n        joint_names_expr=[re.escape({0})],\n",
                                 pythonString(joint.name), isMotor ? "DCMotorCfg" : "IdealPDActuatorCfg");
  for (const PlainField& field : plainFields) {
    if (std::isfinite(values.*field.member) && (isMotor || field.member != &PlainValues::saturationTorque)) {
      text += fmt::format("        {}={:#.6g},\n", field.isaacKey, values.*field.member);
    }
  }
  return text + fmt::format("        dynamic_friction={:#.6g},\n    ),\n", values.coulomb);
}

std::string rangesText(const PlainJoint& joint) {
  std::string text = fmt::format("    {}: {{\n", pythonString(joint.name));
  for (const PlainField& field : plainFields) {
    if (joint.varies(field)) {
      text += fmt::format("        \"{}\": ({:#.6g}, {:#.6g}),\n", field.isaacKey, joint.low.*field.member,
                          joint.high.*field.member);
    }
  }
  return text + "    },\n";
}

}  // namespace

std::string isaacLabModule(const std::vector<PlainJoint>& joints) {
  std::string actuators;
  std::string ranges;
  for (PlainJoint joint : joints) {
    // An actuator's values replace the joint's own there.
    for (PlainValues* values : {&joint.values, &joint.low, &joint.high}) {
      values->armature += joint.own.inertia;
      values->coulomb += joint.own.friction.coulomb;
      values->viscous += joint.own.friction.viscous;
    }
    actuators += actuatorText(joint);
    ranges += rangesText(joint);
  }
  return fmt::format(
      R"("""Isaac Lab actuators that approximate a twin, in SI units. README.md says what they lose."""

import re

from isaaclab.actuators import DCMotorCfg, IdealPDActuatorCfg  # noqa: F401

# For ArticulationCfg.actuators. The friction is a torque or force, as from Isaac Sim 5.0 on.
# The armature and the friction include what the experiment keeps of the model's own.
ACTUATORS = {{
{}}}

# The 95 % ranges of the identification, for domain randomisation. What was not identified has none.
RANGES = {{
{}}}
)",
      actuators, ranges);
}

}  // namespace twinbench

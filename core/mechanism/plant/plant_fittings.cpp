#include "core/mechanism/plant/plant_fittings.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <numbers>

#include "core/mechanism/body_parameters.h"

namespace twinbench {
namespace {

constexpr double heldFrequency = 2 * std::numbers::pi * 20;  // ω, in rad/s; assumed.

/// A critically damped spring, k = M·ω² and c = 2·M·ω, preloaded to carry the joint's load at the start.
void hold(mjModel& model, const mjData& data, const JointInfo& joint) {
  const int dof = model.jnt_dofadr[joint.id];
  std::vector<double> unit(model.nv);
  std::vector<double> column(model.nv);
  unit[dof] = 1;
  mj_mulM(&model, &data, column.data(), unit.data());
  const double stiffness = column[dof] * heldFrequency * heldFrequency;
  model.jnt_stiffness[joint.id] = stiffness;
  model.qpos_spring[joint.coordinate] = data.qpos[joint.coordinate] + data.qfrc_bias[dof] / stiffness;
  model.dof_damping[dof] += 2 * column[dof] * heldFrequency;
}

}  // namespace

void addPayload(mjModel& model, const Mechanism& mechanism, const Tool& tool) {
  const FrameInfo& frame = mechanism.frame(tool.frame);
  if (tool.payload > 0 && frame.body != 0) {
    addMass(model, frame.body, tool.payload, {frame.inBody * tool.payloadCentre, frame.inBody.rotation},
            tool.payloadInertia);
  }
}

void holdIdleJoints(mjModel& model, mjData& data, const Mechanism& mechanism, const Fittings& fittings) {
  if (std::ranges::count(fittings.idleJoints, IdleState::Held, &IdleJoint::state) == 0) {
    return;
  }
  mj_kinematics(&model, &data);
  mj_comPos(&model, &data);
  mj_makeM(&model, &data);
  mj_comVel(&model, &data);
  mj_rne(&model, &data, 0, data.qfrc_bias);
  for (const IdleJoint& idle : fittings.idleJoints) {
    if (idle.state == IdleState::Held) {
      hold(model, data, mechanism.joint(idle.name));
    }
  }
}

}  // namespace twinbench

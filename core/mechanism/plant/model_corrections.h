#pragma once

// What a plant changes in its own copy of a model, because twins drive it. docs/reference/models.md lists it
// all. The model then needs mj_setConst. Joints and actuators are MuJoCo's indices.

#include "core/mechanism/mechanism.h"
#include "core/mechanism/plant/joint_dynamics.h"

namespace twinbench {

/// `step` is in s.
void correctOptions(mjModel_& model, double step, Warnings& warnings);

/// Switches off the model's own actuators on these joints, whose armature and damping go to the joints or
/// tendons that they acted on. Returns the others.
std::vector<int> switchOffActuators(mjModel_& model, const std::vector<int>& joints, Warnings& warnings);

/// Removes gravity compensation from the bodies of the trees that have these joints, or are coupled to
/// others.
void removeGravityCompensation(mjModel_& model, const Mechanism& mechanism, const std::vector<int>& joints,
                               Warnings& warnings);

/// Switches off the constraints by which a mocap body would hold these joints still.
void releaseMocapHandles(mjModel_& model, const std::vector<int>& joints, Warnings& warnings);

/// Stiffens the loops and mimics that have MuJoCo's default softness, if they hold in `pose`.
void stiffenCouplings(mjModel_& model, const Mechanism& mechanism, const std::vector<double>& pose,
                      Warnings& warnings);

/// The model's armature, friction and damping that act on the joint: none of a kind that the model's flags
/// switch off.
JointDynamics dynamicsOf(const mjModel_& model, int joint);

}  // namespace twinbench

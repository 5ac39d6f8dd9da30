#include "core/engine/limbs/lone_joint.h"

#include <cmath>

#include "core/engine/limbs/rigid_bodies.h"

namespace twinbench {

LoneJointTerms LoneJointTerms::of(const Limb& limb, double step) {
  const LimbJoint& joint = limb.joints.front();
  LoneJointTerms terms{.joint = joint.terms, .step = step};
  const int base = -1;
  const auto gravityAt = [&](double position) {
    const JointState<double> state{position, 0};
    double torque = 0;
    rigidBodyTerms({.joints = 1, .parents = &base, .motions = &joint.terms.motion, .gravity = limb.gravity},
                   &joint.link, &state, &terms.inertia, &torque);
    return torque;
  };
  if (terms.joint.motion == Motion::Linear) {
    terms.constant = gravityAt(0);
  } else {
    terms.sine = gravityAt(std::numbers::pi / 2);
    terms.cosine = gravityAt(0);
  }
  return terms;
}

}  // namespace twinbench

#include "core/engine/lone_joint.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/mechanism/plant/plant.h"

namespace twinbench {
namespace {

constexpr double expansionRadius = 1.0 / 16;  // rad. The first term left out is then 7e-13 of the load.

}  // namespace

LoneJointTerms LoneJointTerms::of(Plant& plant) {
  LoneJointTerms terms{.joint = plant.termsOf(0), .step = plant.timeStep()};
  const JointState<double> before{plant.position(0), plant.velocity(0)};
  const auto gravityAt = [&](double position) {
    double force = 0;
    plant.setState(0, position, 0);
    plant.rigidBodyTerms({&terms.inertia, 1}, {&force, 1});
    return force;
  };
  if (terms.joint.motion == Motion::Linear) {
    terms.constant = gravityAt(0);
  } else {
    terms.sine = gravityAt(std::numbers::pi / 2);
    terms.cosine = gravityAt(0);
  }
  plant.setState(0, before.position, before.velocity);
  return terms;
}

LoadExpansion<double> LoneJointTerms::expandAbout(double position) const {
  const double value = sine * std::sin(position) + cosine * std::cos(position);
  const double slope = sine * std::cos(position) - cosine * std::sin(position);
  return {position,
          std::max(position - expansionRadius, joint.low),
          std::min(position + expansionRadius, joint.high),
          {value + constant - joint.stiffness * (position - joint.springPosition), slope - joint.stiffness,
           -value / 2, -slope / 6, value / 24, slope / 120, -value / 720}};
}

}  // namespace twinbench

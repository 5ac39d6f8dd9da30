#pragma once

#include <array>

#include "core/engine/joint_drive.h"
#include "core/engine/shaft.h"
#include "core/mechanism/plant/joint_terms.h"

// The mechanics of a plain tree that has one joint, for a double or for a pack of lanes. Each struct of T is
// flat, as a kernel's state is.

namespace twinbench {

class Plant;

/// The torque of gravity and the spring, as a Taylor series about a nearby position. That is as exact as a
/// sine, several times faster, and rounds alike in a lane and alone.
template <class T>
struct LoadExpansion {
  T centre;
  T low;  ///< The series holds from `low` to `high`, which are within the joint's limits.
  T high;
  std::array<T, 7> terms;

  [[nodiscard]] T at(T position) const {
    const T x = position - centre;
    const T square = x * x;
    return (terms[0] + terms[1] * x) + square * (terms[2] + terms[3] * x) +
           square * square * ((terms[4] + terms[5] * x) + square * terms[6]);
  }
};

/// All that the compiled model says about its one joint. Gravity gives constant + sine·sin θ + cosine·cos θ.
struct LoneJointTerms {
  JointTerms joint;
  double step = 0.0;
  double inertia = 0.0;
  double constant = 0.0;
  double sine = 0.0;
  double cosine = 0.0;

  /// The plant's state is left as it was.
  static LoneJointTerms of(Plant& plant);

  [[nodiscard]] Shaft<double> shaft() const {
    return Shaft<double>::of(step, inertia, joint.viscous, joint.coulomb);
  }
  [[nodiscard]] LoadExpansion<double> expandAbout(double position) const;
};

}  // namespace twinbench

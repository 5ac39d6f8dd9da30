#pragma once

#include <array>

#include "core/engine/limbs/shaft.h"
#include "core/mechanism/plant/limb.h"

namespace twinbench {

/// All that acts on a limb of one joint. Gravity gives constant + sine·sin θ + cosine·cos θ.
struct LoneJointTerms {
  JointTerms joint;
  double step = 0.0;
  double inertia = 0.0;
  double constant = 0.0;
  double sine = 0.0;
  double cosine = 0.0;

  static LoneJointTerms of(const Limb& limb, double step);

  [[nodiscard]] Shaft<double> shaft() const {
    return Shaft<double>::of(step, inertia, joint.viscous, joint.coulomb);
  }
};

/// A lone joint for a double or for a pack of lanes. The torque of gravity and the spring is a Taylor series
/// about a nearby position, which is as exact as a sine, and several times faster.
template <class T>
struct LoneLanes {
  static constexpr double radius = 1.0 / 16;  // rad. The first term left out is then 7e-13 of the load.

  Shaft<T> shaft;
  T constant;  ///< With the spring's torque at zero.
  T stiffness;
  T sine;
  T cosine;
  T centre;
  std::array<T, 7> terms;

  [[nodiscard]] T loadAt(T position) const {
    const T x = position - centre;
    const T square = x * x;
    return (terms[0] + terms[1] * x) + square * (terms[2] + terms[3] * x) +
           square * square * ((terms[4] + terms[5] * x) + square * terms[6]);
  }

  void expandAbout(T position) {
    const Phasor<T> phasor = phasorOfTurns(position * T(0.5 * std::numbers::inv_pi));
    const T value = sine * phasor.sine + cosine * phasor.cosine;
    const T slope = sine * phasor.cosine - cosine * phasor.sine;
    centre = position;
    terms = {value + constant - stiffness * position,
             slope - stiffness,
             value * T(-1.0 / 2),
             slope * T(-1.0 / 6),
             value * T(1.0 / 24),
             slope * T(1.0 / 120),
             value * T(-1.0 / 720)};
  }
};

}  // namespace twinbench

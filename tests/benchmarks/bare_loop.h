#pragma once

#include <string>

#include "core/simulation/experiment.h"

namespace twinbench::bench {

/// How MuJoCo is run without Twinbench.
struct BareSettings {
  double step = 1e-4;
  bool hasFriction = false;  ///< The twins' Coulomb and viscous friction, as frictionloss and damping.
  bool isImplicit =
      false;  ///< `implicitfast` in place of the model's integrator, for gains that Euler cannot take.
};

/// What the engines are measured against: `mj_step` on the model's file, with a stock position actuator on
/// each driven joint that follows the same reference with the twin's proportional gains. It has the rotors'
/// inertia, so that it moves alike, and it records nothing.
class BareLoop {
 public:
  /// `experiment` must outlive this.
  BareLoop(const std::string& modelPath, const Experiment& experiment, BareSettings settings = {});

  /// Returns the seconds that the steps took. Throws WorkError if MuJoCo finds them unstable.
  double run();

 private:
  const Experiment& experiment_;
  ModelHandle model_;
};

}  // namespace twinbench::bench

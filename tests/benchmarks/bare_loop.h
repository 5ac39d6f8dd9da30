#pragma once

#include <string>

#include "core/simulation/experiment.h"

namespace twinbench::bench {

/// What the engines are measured against: `mj_step` at 0.1 ms on the model's file, with a stock position
/// actuator on each driven joint that follows the same reference with the twin's proportional gains. It has
/// the rotors' inertia, so that it moves alike, but no friction, and it records nothing.
class BareLoop {
 public:
  /// `experiment` must outlive this.
  BareLoop(const std::string& modelPath, const Experiment& experiment);

  /// Returns the seconds that the steps took. Throws WorkError if MuJoCo finds them unstable.
  double run();

 private:
  const Experiment& experiment_;
  ModelHandle model_;
};

}  // namespace twinbench::bench

#pragma once

#include <string>

#include "core/simulation/experiment.h"

namespace twinbench::bench {

/// A robot of about a Unitree Go2's size, with three joints to a leg. Every value is assumed.
struct Quadruped {
  int legs = 4;
  bool stands = false;            ///< Or else it hangs by its trunk, and its knees swing into their stops.
  bool hasTorqueSources = false;  ///< At 1 kHz and a step of 1 ms. Or else PMSM twins at 10 kHz.

  /// 20 s of swept sines, sent at 200 Hz, with a synthetic recording of every joint to score. It writes the
  /// model to `modelPath`.
  [[nodiscard]] Experiment experiment(const std::string& modelPath) const;
};

}  // namespace twinbench::bench

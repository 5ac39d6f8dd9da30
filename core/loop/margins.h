#pragma once

// How far a joint's linear loop is from instability. docs/tasks/tuning.md has the definitions.

#include <vector>

#include "core/actuator/actuator.h"
#include "core/loop/loop_load.h"

namespace twinbench {

/// A margin that nothing bounds is infinite. All are zero if the loop is unstable.
struct Margins {
  bool isStable = false;
  double gainRise = 0.0;   ///< The factor by which the loop's gain may rise.
  double gainFall = 0.0;   ///< The factor by which the gain may fall: an integrator or gravity needs some.
  double phase = 0.0;      ///< rad, lead or lag, at the worst of the frequencies where the gain is 1.
  double delay = 0.0;      ///< s, at the worst of the frequencies where the gain is 1.
  double bandwidth = 0.0;  ///< Hz, where the closed loop's gain first falls below 1/√2.

  [[nodiscard]] double gain() const { return std::fmin(gainRise, gainFall); }
};

/// Dry friction, play and limits are left out. The actuator is not a cylinder.
Margins marginsOf(const ActuatorParameters& actuator, const LinearLoad& load);

/// The lesser of each figure.
Margins worstOf(const Margins& one, const Margins& other);

struct Bode {
  std::vector<double> frequency;  ///< Hz
  std::vector<double> magnitude;  ///< As a factor.
  std::vector<double> phase;      ///< rad, with no jumps.
};

/// The open loop's response, from 0.05 Hz to half the rate of the outer loops.
Bode bodeOf(const ActuatorParameters& actuator, const LinearLoad& load);

}  // namespace twinbench

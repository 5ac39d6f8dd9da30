#pragma once

// How well one actuator would carry a joint's motion. docs/tasks/sizing.md has the equations.

#include "core/actuator/actuator.h"
#include "core/load/overheating.h"
#include "core/study/size/joint_cycle.h"

namespace twinbench {

/// A margin is the fraction of what the actuator can give that is left over. There is none where it states no
/// limit.
struct ActuatorFit {
  double peakTorque = 0.0;  ///< The peak and RMS torques are the motor's, referred to the output.
  double rmsTorque = 0.0;
  std::optional<double> torqueMargin;
  std::optional<double> speedMargin;
  std::optional<double> thermalMargin;
  std::optional<Overheating>
      repeated;  ///< If the thermal margin is from a model of heat, and not from a rating.

  [[nodiscard]] std::optional<double> minMargin() const;
  /// Which margin is the smallest: "torque", "speed" or "heat".
  [[nodiscard]] std::string bottleneck() const;
};

ActuatorFit fitOf(const ActuatorParameters& actuator, const JointCycle& cycle);

/// Nothing for a cylinder, or a source of torque with no motor behind it.
std::optional<double> gearRatioOf(const ParameterSet& set);

/// The same motor and drive behind another gear, as efficient as its own. Friction and limits stay as the
/// motor feels them. `set` has a ratio.
ParameterSet withGearRatio(ParameterSet set, double ratio);

}  // namespace twinbench

#pragma once

#include <string>
#include <vector>

#include "core/actuator/actuator.h"
#include "core/simulation/experiment.h"

namespace twinbench {

struct JointGains {
  std::string joint;
  double inertia = 0.0;    ///< With the rotor's, in kg·m² or kg.
  ParameterValues values;  ///< The gains that its control mode uses; none in torque mode.
};

struct GainSuggestion {
  std::vector<JointGains> joints;  ///< In the experiment's order.
  Warnings warnings;
  double maxBandwidth = unlimited;  ///< Hz; above it the speed loops may ring or chatter.
};

inline constexpr Range bandwidthRange = atLeast(0.01).upTo(1000);

/// For one actuator on `inertia`, which includes its rotor's.
ParameterValues gainsFor(const ActuatorParameters& actuator, double inertia, double bandwidth);

/// Gains with which each joint follows a small sine at `bandwidth` Hz with 71% of its amplitude. A joint's
/// inertia is the one that it has in the initial pose, with the other joints held. docs/reference/models.md
/// gives the rules. Throws InputError.
GainSuggestion suggestGains(const Experiment& experiment, double bandwidth);

}  // namespace twinbench

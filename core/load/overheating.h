#pragma once

#include <optional>
#include <span>

#include "core/actuator/parts/heat.h"

namespace twinbench {

inline constexpr double runawayTemperature = 2000;  // °C, at which `repeatCycle` gives up.

/// What becomes of the winding if a cycle is repeated without end, from the initial temperature.
struct Overheating {
  double peak = 0.0;           ///< °C: the highest in a late cycle; infinite if the heat runs away.
  std::optional<double> time;  ///< s, until it first reaches `heat.limit`.
};

/// The cycle is a run's winding loss and temperature. Each repeat gives the same torque, so its loss grows
/// with the resistance, and with the inverse square of the flux. Derating is left out. `heat` is on, and
/// there are two samples.
Overheating repeatCycle(const Heat& heat, std::span<const double> time, std::span<const double> loss,
                        std::span<const double> temperature);

/// "Overheats in 93 s", or "Reaches 71.2 °C".
std::string describe(const Overheating& overheating);

}  // namespace twinbench

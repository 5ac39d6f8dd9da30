#include "core/load/overheating.h"

#include <algorithm>
#include <vector>

#include "core/actuator/parts/thermal.h"

namespace twinbench {
namespace {

constexpr double maxSteps = 2e6;  // Of the thermal model, to bound the time taken.
constexpr double maxCycleParts = 1000.0;
constexpr double horizonTimeConstants = 30;  // A heuristic that leaves room for the heat's own feedback.

/// At one torque, the copper loss is proportional to R(T)/λ(T)².
double lossFactor(const Thermal<double>& thermal, double winding) {
  return thermal.resistanceAt(winding) / std::pow(thermal.fluxAt(winding), 2);
}

}  // namespace

Overheating repeatCycle(const Heat& heat, std::span<const double> time, std::span<const double> loss,
                        std::span<const double> temperature) {
  const double cycle = time.back() - time.front();
  // A cycle that is short beside the horizon is taken in fewer parts, or as its mean.
  const double slowest = heat.windingResistance * heat.windingCapacity +
                         heat.housingResistance * (heat.windingCapacity + heat.housingCapacity);
  const double horizon = horizonTimeConstants * slowest + 2 * cycle;
  const auto parts = static_cast<std::size_t>(std::clamp(
      cycle * maxSteps / horizon, 1.0, std::min(static_cast<double>(time.size() - 1), maxCycleParts)));
  const double step = std::max(cycle / static_cast<double>(parts), horizon / maxSteps);
  const Thermal<double> thermal(heat, step);
  std::vector<double> coldLoss(parts);
  for (std::size_t i = 1; i < time.size(); ++i) {
    const double middle = ((time[i - 1] + time[i]) / 2 - time.front()) / cycle;
    coldLoss[static_cast<std::size_t>(middle * static_cast<double>(parts))] +=
        loss[i] / lossFactor(thermal, temperature[i]) * (time[i] - time[i - 1]) / cycle *
        static_cast<double>(parts);
  }
  Overheating result{.peak = -unlimited};
  Temperatures<double> now{thermal.initial, thermal.initial};
  const auto steps = static_cast<std::size_t>(horizon / step);
  for (std::size_t i = 0; i < steps && now.winding < runawayTemperature; ++i) {
    thermal.advance(now, coldLoss[i % parts] * lossFactor(thermal, now.winding));
    if (!result.time && now.winding >= heat.limit) {
      result.time = step * static_cast<double>(i + 1);
    }
    if (i + parts >= steps) {
      result.peak = std::max(result.peak, now.winding);
    }
  }
  if (!(now.winding < runawayTemperature)) {
    result.peak = unlimited;
  }
  return result;
}

std::string describe(const Overheating& overheating) {
  if (overheating.time) {
    const bool isLong = *overheating.time >= 600;
    return "Overheats in " + formatQuantity(*overheating.time / (isLong ? 60 : 1), isLong ? "min" : "s", 3);
  }
  return std::isinf(overheating.peak) ? "Runs away"
                                      : "Reaches " + formatQuantity(overheating.peak, "degC", 3);
}

}  // namespace twinbench

#include "core/simulation/clock.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/actuator/actuator.h"
#include "core/actuator/servo/timing.h"
#include "core/base/text.h"

namespace twinbench {
namespace {

constexpr double maxTickRate = 2e6;         // Hz
constexpr double rounding = 1e-6;           // Of a tick.
constexpr double divisionTolerance = 1e-9;  // Relative, for a ratio of rates to count as whole.

bool divides(double firmwareRate, double tickRate) {
  const double ticks = tickRate / firmwareRate;
  return std::abs(ticks - std::round(ticks)) < divisionTolerance * ticks;
}

double tickRateFor(const std::vector<double>& firmwareRates, double maxTimeStep) {
  const double fastest =
      firmwareRates.empty() ? 1 / maxTimeStep : *std::max_element(firmwareRates.begin(), firmwareRates.end());
  auto multiple = std::max(1L, std::lround(std::ceil(1 / (fastest * maxTimeStep) - rounding)));
  for (; fastest * static_cast<double>(multiple) <= maxTickRate; ++multiple) {
    const double rate = fastest * static_cast<double>(multiple);
    if (std::all_of(firmwareRates.begin(), firmwareRates.end(),
                    [&](double each) { return divides(each, rate); })) {
      return rate;
    }
  }
  std::vector<std::string> listed;
  listed.reserve(firmwareRates.size());
  for (const double rate : firmwareRates) {
    listed.push_back(formatQuantity(rate, "Hz"));
  }
  throw InputError(
      fmt::format("drive.rate: the joints' rates ({}) must have a common multiple of at most {:g} MHz",
                  join(listed), maxTickRate / 1e6));
}

/// Shortens a long step until each loop either keeps its own period or runs many times in the step.
double longTickRateFor(const std::vector<double>& loopRates, double maxTimeStep) {
  constexpr double minAveragedPeriods = 4;
  for (double rate = 1 / maxTimeStep;;) {
    std::vector<double> kept = loopRates;
    if (rate * maxShortStep < 1 - rounding) {
      std::erase_if(kept, [&](double each) { return each > (minAveragedPeriods - rounding) * rate; });
    }
    const double needed = tickRateFor(kept, 1 / rate);
    if (needed < rate * (1 + rounding)) {
      return needed;
    }
    rate = needed;
  }
}

}  // namespace

Clock Clock::of(const Experiment& experiment) {
  std::vector<double> firmwareRates;
  const bool isLong = experiment.maxTimeStep > maxShortStep * (1 + rounding);
  for (const JointSetup& joint : experiment.joints) {
    const ServoParts parts = partsOf(makeActuator(joint.actuatorKind, joint.parameters));
    firmwareRates.push_back(parts.drive.rate);
    if (isLong) {
      firmwareRates.push_back(parts.outerRate());
    }
  }
  const double rate = isLong ? longTickRateFor(firmwareRates, experiment.maxTimeStep)
                             : tickRateFor(firmwareRates, experiment.maxTimeStep);
  return {rate, std::llround(std::floor(experiment.start * rate + rounding)),
          std::llround(std::ceil(experiment.end * rate - rounding))};
}

}  // namespace twinbench

#include "core/simulation/clock.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/actuator/actuator.h"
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

}  // namespace

Clock Clock::of(const Experiment& experiment) {
  std::vector<double> firmwareRates;
  firmwareRates.reserve(experiment.joints.size());
  for (const JointSetup& joint : experiment.joints) {
    firmwareRates.push_back(firmwareRateOf(makeActuator(joint.actuatorKind, joint.parameters)));
  }
  const double rate = tickRateFor(firmwareRates, experiment.maxTimeStep);
  return {rate, std::llround(std::floor(experiment.start * rate + rounding)),
          std::llround(std::ceil(experiment.end * rate - rounding))};
}

}  // namespace twinbench

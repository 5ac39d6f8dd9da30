#include "core/hosted/command_delay.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace twinbench {
namespace {

constexpr std::size_t signals = 4;

std::size_t periodsOf(const ActuatorParameters& actuator) {
  const CommandBus bus = partsOf(actuator).bus;
  return std::llround((bus.delay + bus.jitter / 2) * firmwareRateOf(actuator));
}

}  // namespace

CommandDelay::CommandDelay(const ActuatorParameters& actuator) : periods_(periodsOf(actuator)) {
  if (periods_ > maxPeriods) {
    throw InputError(fmt::format(
        "control.delay: an exported twin can delay a command by at most {} periods of the firmware",
        maxPeriods));
  }
}

std::size_t CommandDelay::stateSize() const {
  return periods_ == 0 ? 0 : signals * periods_ + 1;
}

Command<double> CommandDelay::pass(std::span<double> state, const Command<double>& sent) const {
  if (periods_ == 0) {
    return sent;
  }
  const std::array<double, signals> fresh{sent.position, sent.velocity, sent.torque, sent.enable};
  double& oldest = state.back();  // Counted from 1.
  if (std::isnan(oldest) || oldest < 1) {
    for (std::size_t slot = 0; slot < periods_; ++slot) {
      std::copy(fresh.begin(), fresh.end(), &state[signals * slot]);
    }
    oldest = 1;
  }
  const auto slot = static_cast<std::size_t>(std::min(oldest, static_cast<double>(periods_))) - 1;
  double* held = &state[signals * slot];
  const Command<double> due{held[0], held[1], held[2], held[3]};
  std::copy(fresh.begin(), fresh.end(), held);
  oldest = static_cast<double>((slot + 1) % periods_ + 1);
  return due;
}

}  // namespace twinbench

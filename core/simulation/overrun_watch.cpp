#include "core/simulation/overrun_watch.h"

#include <fmt/core.h>

namespace twinbench {

OverrunWatch::OverrunWatch(const ActuatorParameters& actuator) {
  const ServoParts parts = partsOf(actuator);
  mostCurrent_ = 1.5 * parts.drive.currentLimit;
  mostTemperature_ = parts.heat.limit;
  std::visit(
      [this](const auto& kind) {
        if constexpr (requires { kind.cylinder; }) {
          low_ = kind.cylinder.retracted - 0.01 * kind.cylinder.stroke;
          high_ = kind.cylinder.retracted + 1.01 * kind.cylinder.stroke;
        }
      },
      actuator);
}

Warnings OverrunWatch::findings() const {
  Warnings findings;
  if (overcurrent_) {
    findings.push_back(
        fmt::format("its current passes 1.5 times the limit at {:.4g} s. The current loop has lost control, "
                    "as it does when a load drives "
                    "the motor to its top speed.",
                    *overcurrent_));
  }
  if (overheated_) {
    findings.push_back(fmt::format("its winding passes heat.limit at {:.4g} s.", *overheated_));
  }
  if (overtravel_) {
    findings.push_back(
        fmt::format("it leaves the cylinder's stroke at {:.4g} s. Give the joint that range, and a "
                    "solreflimit that is stiff enough.",
                    *overtravel_));
  }
  return findings;
}

}  // namespace twinbench

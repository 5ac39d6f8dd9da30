#pragma once

#include "core/actuator/actuator.h"

namespace twinbench {

/// What the engine is to apply: nothing if the drivetrain is loose, since the kernel then has it.
inline ShaftLoad engineLoadOf(const ActuatorParameters& actuator) {
  const ServoParts parts = partsOf(actuator);
  return parts.isLoose() ? ShaftLoad() : parts.shaftLoad();
}

}  // namespace twinbench

#pragma once

#include "core/actuator/actuator.h"

namespace twinbench {

/// Throws InputError if values that are each allowed do not fit together.
void checkActuator(const ActuatorParameters& actuator);

}  // namespace twinbench

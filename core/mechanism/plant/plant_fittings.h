#pragma once

// How Fittings get into a plant's own copy of the model.

#include "core/mechanism/fittings.h"
#include "core/mechanism/mechanism.h"

namespace twinbench {

/// Adds the payload to the body that carries the tool. The model then needs mj_setConst.
void addPayload(mjModel_& model, const Mechanism& mechanism, const Tool& tool);

/// Holds the joints that are to be held, where `data` has them. Call it after mj_setConst.
void holdIdleJoints(mjModel_& model, mjData_& data, const Mechanism& mechanism, const Fittings& fittings);

}  // namespace twinbench

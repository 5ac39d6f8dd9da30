#pragma once

#include "core/study/robot/mismatch.h"

namespace twinbench {

/// Values of `learned.*` for what the physics of `mismatch`'s experiments leaves; none unless they predict
/// fitting data that is set aside clearly better. They are chosen and fitted as the effects are, with the
/// physics held. A joint that has such values already keeps them. `proceed` may end the search.
Variant learnResidual(Mismatch mismatch, const std::vector<JointSurvey>& joints,
                      const std::function<bool()>& proceed);

}  // namespace twinbench

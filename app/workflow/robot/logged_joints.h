#pragma once

#include "app/workflow/robot/log_mapping.h"

namespace twinbench {

/// The joints to match a log to. Unless the user has listed them, they are all that can be driven, or else
/// those that its channels name, or else all but the fingers, whichever it has commands and positions for.
/// Throws InputError if that leaves out a joint that carries another, since its position then matters.
JointOrder loggedJoints(const Recording& recording, const std::vector<std::string>& channels,
                        const Mechanism& mechanism, const MappingRequest& request);

}  // namespace twinbench

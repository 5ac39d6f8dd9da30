#pragma once

// What `resolve` corrects, or finds wrong, in a joint's recordings and values.

#include "core/simulation/experiment.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// Makes a recorded reference whole. Where a command is missing, the one before is held. If the quantity that
/// the mode follows has no channel, it is worked out from the position or the velocity; failing that, it is
/// an error. The joint has its initial state, and its reference still has the missing values.
void completeReference(const std::string& file, JointSetup& joint, Warnings& warnings);

/// An error if the measurement is a known multiple of the command, or whole turns from it; if its velocity is
/// not the slope of its position; or if its speed or torque is far beyond what the actuator reaches.
void checkScale(const JointSetup& joint, Motion motion, Warnings& warnings);

/// A warning for each value that the experiment sets, and that the joint's control mode does not use.
void checkOverrides(const JointSpec& spec, const JointSetup& joint, Warnings& warnings);

}  // namespace twinbench

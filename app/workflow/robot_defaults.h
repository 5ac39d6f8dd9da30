#pragma once

// What a robot gets when it is imported. Each function throws InputError.

#include "storage/experiment/bundle.h"

namespace twinbench {

/// The frame that is most likely the tool: by its name, or else the end of the longest chain, short of any
/// fingers.
std::string guessToolFrame(const Mechanism& mechanism);

/// Makes a robot from `loadRobot` ready to run. The joints that move `tool` get a catalogue actuator that can
/// hold them, and a pose to work from; the others are locked, and contacts are off. It has no gains of its
/// own yet.
void equipRobot(ExperimentBundle& bundle, const Tool& tool);

/// Gives every joint the suggested gains for 4 Hz, or for as much less as its speed loops need. Returns the
/// bandwidth.
double fitGains(ExperimentBundle& bundle);

}  // namespace twinbench

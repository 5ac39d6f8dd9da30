#pragma once

// What a robot gets when it is imported. Each function throws InputError.

#include "core/load/gravity_load.h"
#include "core/robot/anatomy.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

struct ImportedRobot {
  ExperimentBundle bundle;
  Warnings findings;  ///< On the model, and on the choices that were made for it.
};

/// Makes a robot from `loadRobot` ready to run, the same for the window and the command line. The joints that
/// its `anatomyOf` drives get a catalogue actuator that can hold them and the tool's payload, and a pose to
/// work from. A tool with no frame gets the one that is guessed. It has no gains of its own yet.
ImportedRobot importRobot(ExperimentBundle loaded, Tool tool = {});

/// What gravity asks of each driven joint, in any pose. `findings` gets a warning for each that it overloads,
/// and notes on what a run would change in the model.
std::vector<GravityLoad> reviewRobot(const ExperimentBundle& bundle, Warnings& findings);

/// Gives every joint the suggested gains for 4 Hz, or for as much less as its speed loops need. Returns the
/// bandwidth.
double fitGains(ExperimentBundle& bundle);

}  // namespace twinbench

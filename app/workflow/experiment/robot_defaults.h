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

/// The worst-case gravity load on each driven joint. `findings` gets a warning for each overloaded joint,
/// and notes on what a run would change in the model.
std::vector<GravityLoad> reviewRobot(const ExperimentBundle& bundle, Warnings& findings);

/// Gives every joint the suggested gains for 4 Hz, or for a lower bandwidth if the speed loops need it.
/// Returns the bandwidth, in Hz.
double fitGains(ExperimentBundle& bundle);

}  // namespace twinbench

#pragma once

// Setting a robot up, the same for the window and the command line. Each function throws InputError.

#include "storage/experiment/bundle.h"

namespace twinbench {

inline constexpr double robotRecordRate = 1000;  // Hz; the default for an imported robot.

/// A joint's role: its actuator's name in the experiment, or else the name of its state.
std::string roleOf(const ExperimentBundle& bundle, const std::string& joint);

/// `role` is "passive", "locked", "held", an actuator of the experiment, a catalogue name or a parameter set
/// file.
void assignRole(ExperimentBundle& bundle, const std::string& joint, const std::string& role);

/// `roles` maps joints to roles. Actuators are assigned first, so that the robot always has at least one.
void assignRoles(ExperimentBundle& bundle, const std::map<std::string, std::string>& roles);

/// Applies "[JOINT:]ROLE". Without a joint it applies to each that has an actuator, and a pattern picks
/// among those.
void applyRoleChoice(ExperimentBundle& bundle, const std::string& choice);

/// Where the experiment puts the joint at first; nothing if it leaves that open.
std::optional<double> initialPositionOf(const ExperimentBundle& bundle, const std::string& joint);
/// A joint that has no recording yet gets it as its home position, which a later recording overrides.
void setInitialPosition(ExperimentBundle& bundle, const std::string& joint, double position);

/// Replaces the tool's program, and clears the references of the joints that move the tool. The
/// duration and the recording rate go back to their defaults.
void setProgram(ExperimentBundle& bundle, const ToolProgram& program);

/// Makes an ISO 9283 test the tool's program. A test with no cube gets the largest one that is found.
void setIsoTest(ExperimentBundle& bundle, const IsoTest& test);

/// Where the joints' initial positions put the tool, or the frame that would be guessed for one.
Placement initialToolPlacement(const ExperimentBundle& bundle);

/// The experiment with no program, and so quick to resolve: its joints stay at their initial positions.
ExperimentBundle standingStill(ExperimentBundle bundle);

inline constexpr double assumedEncoderNoise = 1e-4;  // rad or m, for a test that is given none.

/// Sets the noise of every output encoder, in rad or m.
void setEncoderNoise(ExperimentBundle& bundle, double deviation);

/// The experiment as a file at `path` has it, which names the model by `modelPath`, and its actuators as
/// `bundle` does. The paths are as seen from the working directory.
ExperimentBundle namedFrom(const std::string& path, ExperimentBundle bundle, const std::string& modelPath);
void writeExperimentFile(const ExperimentBundle& bundle, const std::string& modelPath,
                         const std::string& path);

}  // namespace twinbench

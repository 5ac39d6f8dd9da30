#pragma once

// Which channels of a log are a robot's commands, measurements and gains.

#include "app/workflow/robot/channel_families.h"
#include "storage/experiment/bundle.h"

namespace twinbench {

/// What the user has said. An empty pattern is guessed, and so is a clock with neither time nor rate.
struct MappingRequest {
  JointOrder joints;
  std::string commanded;
  std::string measured;
  RecordingClock clock;
  std::vector<std::string> corrections;  ///< As `Corrections` reads them.
};

/// A gain that a log gives: one value, or else a channel in which it changes.
struct LoggedGain {
  std::string source;  ///< The channel or the setting.
  std::optional<double> value;
};

struct JointMapping {
  std::string joint;
  RecordingUse commanded;  ///< Neither names a file yet.
  RecordingUse measured;
  std::optional<LoggedGain> stiffness;
  std::optional<LoggedGain> damping;
  double trackingError = 0.0;             ///< The RMS of command minus position.
  std::optional<double> initialVelocity;  ///< If the log begins in motion.
};

struct LogMapping {
  std::string commanded;  ///< The two patterns.
  std::string measured;
  std::vector<JointMapping> joints;
  std::vector<std::string> unlogged;  ///< Joints that could be driven, and that the log leaves out.
  std::set<std::string> excusable;    ///< As in `MappingCheck`.
  Warnings doubts;                    ///< With an error among them, the mapping must not be used.
};

/// Names and units say which families may be positions, and which are commands. Of those, the pair whose data
/// agree best is taken. Where no name tells, the command is the one that leads. `file` is the log's name.
/// Throws InputError if there is no such pair.
LogMapping mapLog(const Recording& recording, const std::string& file, const Mechanism& mechanism,
                  const MappingRequest& request);

}  // namespace twinbench

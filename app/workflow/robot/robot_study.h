#pragma once

// From a robot's model and its logs to an experiment on each, the same for the window and the command line.
// Each function throws InputError or WorkError.

#include "app/workflow/robot/log_mapping.h"
#include "core/base/table.h"

namespace twinbench {

inline constexpr std::size_t maxRobotLogs = 1000;
inline constexpr const char* defaultActuator = "generic-joint";

struct RobotRequest {
  std::string model;
  std::vector<std::string> packagePaths;
  std::vector<std::string> logs;      ///< Each is a log, or a folder of logs.
  std::vector<std::string> validate;  ///< If there is none, the second half of each log is held out.
  std::vector<std::string> joints;  ///< In the logs' order. If empty, all that can be driven, in the model's.
  std::string commanded;            ///< The rest are as in `MappingRequest`.
  std::string measured;
  RecordingClock clock;
  TableLayouts layouts;
  std::vector<std::string> actuators;    ///< Each "[JOINTS:]NAME".
  std::vector<std::string> assignments;  ///< Each "[JOINTS:]PATH=VALUE".
  std::vector<std::string> accepted;     ///< Codes of errors that are to be warnings.
  std::vector<std::string> corrections;  ///< As in `MappingRequest`.
  bool isPhysicsOnly = false;            ///< No learned residual is tried.
  bool keepsLearned = false;             ///< The actuators keep the learned residuals of earlier fits.
  unsigned threads = 0;                  ///< That read the logs; 0 for one on each core.
  std::size_t heldBytes = RecordingShelf::defaultHeldBytes;  ///< Logs past this much memory are shelved.
};

struct MappedLog {
  std::string path;
  LogMapping mapping;
  ExperimentBundle bundle;  ///< On the whole log. It names the model and the log as the request does.
  bool validates = false;
};

struct RobotStudy {
  std::vector<MappedLog> logs;   ///< Those of the fit first.
  std::set<std::string> stated;  ///< As in `RobotProblem`.
  std::set<std::string> logged;
  Warnings doubts;  ///< Of all the mappings.
  RobotRequest request;
};

RobotStudy mapRobot(const RobotRequest& request);

/// Throws if a mapping is in doubt.
void requireSoundMapping(const RobotStudy& study);

/// A row for each joint.
Table mappingTable(const MappedLog& log);

}  // namespace twinbench

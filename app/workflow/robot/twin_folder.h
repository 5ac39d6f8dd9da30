#pragma once

#include "app/workflow/robot/robot_fitting.h"
#include "storage/file/new_folder.h"

namespace twinbench {

/// An experiment on this log alone, as a file at `path` has it.
ExperimentBundle onLogFrom(const std::string& path, ExperimentBundle bundle, const RobotRequest& request,
                           const std::string& log);

/// Fills and finishes the folder at `path`: an experiment for each log, the fitted sets under "sets", the
/// corrected model under "model", and the next motion. Returns the names of all but the model's assets.
/// Throws InputError or WorkError.
std::vector<std::string> writeTwinFolder(const NewFolder& folder, const std::string& path,
                                         const RobotStudy& study, const RobotFit& fit);

}  // namespace twinbench

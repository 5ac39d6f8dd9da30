#pragma once

#include "app/workflow/robot/robot_fitting.h"
#include "storage/project/project.h"

namespace twinbench {

/// The fitted twin on the fit's next motion, which it must have. It has the first log's gains, and no
/// recording.
ExperimentBundle nextExperimentOf(const RobotStudy& study, const RobotFit& fit);

/// Lists that experiment under a name that is free, unless the fit has none or has failed.
void storeNextMotion(Project& project, const RobotStudy& study, const RobotFit& fit);

}  // namespace twinbench

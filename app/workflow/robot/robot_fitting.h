#pragma once

// From a robot's mapped logs to a fitted twin.

#include "app/workflow/identify/study_setup.h"
#include "app/workflow/robot/robot_study.h"
#include "core/study/robot/robot_fit.h"

namespace twinbench {

struct RobotFit {
  StudySetup setup;  ///< With the parameters that were chosen.
  Identification result;
  std::optional<NextMotion> next;
};

/// Throws InputError or WorkError.
RobotFit fitRobot(const RobotStudy& study, unsigned threads = 0,
                  const std::function<bool(const FitProgress&)>& proceed = {});

}  // namespace twinbench

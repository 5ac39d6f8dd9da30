#pragma once

// The fit that chooses its own parameters. docs/tasks/robot-fit.md gives the method.

#include <set>

#include "core/study/identify/identification.h"

namespace twinbench {

struct RobotProblem {
  /// Experiments on one robot, with the same joints, each of which has a commanded and a measured position.
  /// The parameters are left empty.
  FitProblem logs;
  std::set<std::string> stated;  ///< "JOINT:PATH", or a mechanism's path: values that are not to be moved.
  std::set<std::string> logged;  ///< "JOINT:PATH": gains that each log gives.
};

/// The estimates say which parameters were chosen. It draws no random number, and its result is the same on
/// any number of threads. `proceed` is as for `identify`. Throws InputError or WorkError.
Identification identifyRobot(RobotProblem problem,
                             const std::function<bool(const FitProgress&)>& proceed = {});

}  // namespace twinbench

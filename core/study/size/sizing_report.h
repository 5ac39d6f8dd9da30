#pragma once

#include "core/study/size/actuator_fit.h"
#include "core/study/study_result.h"

namespace twinbench {

/// One actuator at one ratio.
struct SizingChoice {
  ParameterSet set;
  std::optional<double> ratio;
  bool isStock = false;    ///< The ratio is its own.
  bool isPresent = false;  ///< It is what the joint has now.
  ActuatorFit fit;
};

/// Adds a joint's table, charts, data and sentence. `ranking` has the best first, and holds the present
/// actuator.
void reportSizing(const std::string& joint, Motion motion, const JointCycle& cycle,
                  const std::vector<SizingChoice>& ranking, StudyResult& result);

}  // namespace twinbench

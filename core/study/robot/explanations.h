#pragma once

#include "core/study/robot/effects.h"
#include "core/study/robot/tool_survey.h"

namespace twinbench {

/// All that could explain this robot's residual, with a prior for each value about the first log's own. An
/// effect that a joint's actuator lacks, or that the user has stated, is left out for that joint.
Effects explanationsFor(const RobotProblem& problem, const std::vector<JointSurvey>& joints,
                        const std::optional<ToolSurvey>& tool);

}  // namespace twinbench

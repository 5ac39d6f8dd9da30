#pragma once

// What the viewport shows of a platform that is being designed.

#include "core/mechanism/mechanism.h"
#include "core/platform/workspace.h"
#include "viz/scene/scene_content.h"

namespace twinbench {

QColor colourOf(PlatformLimit limit);

/// The limits that the leg violates, alone or with others.
std::vector<PlatformLimit> limitsBrokenBy(std::size_t leg, const PlatformPose& pose);

/// The platform's model in any pose, also one that breaks its limits, with the legs that do so in red. The
/// legs are numbered, and the base has its x and y axes.
SceneContent platformScene(const Platform& platform, const Mechanism& mechanism, const PlatformPose& pose);

std::shared_ptr<const SceneSurface> surfaceOf(const PlatformWorkspace& workspace);

}  // namespace twinbench

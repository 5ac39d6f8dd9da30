#pragma once

// What the viewport shows of an experiment and its runs at one instant.

#include "core/simulation/runner.h"
#include "ui/document/live_feed.h"
#include "ui/document/open_experiment.h"
#include "ui/document/run_list.h"
#include "viz/scene/scene_content.h"

namespace twinbench {

inline constexpr QColor recordedGhostColour(0x62, 0x68, 0x70);

/// The last run is solid, or the initial pose if there is none. The recording is a ghost.
SceneContent buildScene(const Experiment& experiment, const std::vector<ShownRun>& runs, double time);

/// Poses from all through the experiment: as its joints were recorded, or else as they are commanded.
std::vector<Pose> posesThrough(const Experiment& experiment);

/// The twin is solid, as it is now. The rig is a ghost, if its position has come lately.
SceneContent buildLiveScene(const Experiment& experiment, const LiveFeed& feed, const QColor& colour);

/// A joint whose position was recorded; null if there is none, and so no recorded ghost.
const JointSetup* firstRecordedJoint(const Experiment& experiment);

/// The debug overlay's figures for one joint of a run. `cost` is that of the whole run so far.
std::vector<DebugSection> debugSections(const ShownRun& run, const std::string& joint,
                                        const RunProgress& cost, double time);

}  // namespace twinbench

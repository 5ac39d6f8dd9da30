#include "ui/figures/scene_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/actuator/parts/signals.h"
#include "core/mechanism/kinematics.h"
#include "viz/plot/colours.h"
#include "viz/scene/closed_pose.h"

namespace twinbench {
namespace {

bool hasRecordedPosition(const JointSetup& joint) {
  return !joint.measured.series[Quantity::Position].empty();
}

/// A recording has only the driven joints, and a run may be of another model, so the rest must follow.
void closeLoops(const Experiment& experiment, Pose& pose) {
  if (experiment.mechanism->loops().empty()) {
    return;
  }
  std::map<std::string, double> driven;
  for (const JointSetup& joint : experiment.joints) {
    driven[joint.name] = joint.initialPosition;
  }
  closeOpenLoops(*experiment.mechanism, leadingJoints(experiment.fittings, driven), pose.coordinates);
}

/// A run of another model moves the coordinates that it shares with this one.
Pose poseOf(const Experiment& experiment, const Trace& trace, const QColor& colour, double time) {
  Pose pose{startingPose(experiment), colour};
  const std::size_t sample = trace.size() > 0 ? trace.indexAt(time) : 0;
  const std::vector<Coordinate>& coordinates = experiment.mechanism->coordinates();
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    if (const Channel* channel = trace.find(coordinates[i].name)) {
      pose.coordinates[i] = channel->values[sample];
    }
  }
  closeLoops(experiment, pose);
  return pose;
}

/// Joints that were not recorded follow `simulated`. Nothing if the recording has no position at this time.
std::optional<Pose> recordedPose(const Experiment& experiment, const Pose& simulated, double time) {
  Pose pose{simulated.coordinates, recordedGhostColour};
  bool any = false;
  for (const JointSetup& joint : experiment.joints) {
    const Series& recorded = joint.measured.series[Quantity::Position];
    if (recorded.empty() ||
        !TimeWindow{.from = recorded.time.front(), .to = recorded.time.back()}.contains(time)) {
      continue;
    }
    if (const double position = interpolate(recorded.time, recorded.value, time); !std::isnan(position)) {
      pose.coordinates[experiment.mechanism->joint(joint.name).coordinate] = position;
      any = true;
    }
  }
  if (!any) {
    return std::nullopt;
  }
  closeLoops(experiment, pose);
  return pose;
}

}  // namespace

const JointSetup* firstRecordedJoint(const Experiment& experiment) {
  const auto found = std::find_if(experiment.joints.begin(), experiment.joints.end(), hasRecordedPosition);
  return found == experiment.joints.end() ? nullptr : &*found;
}

SceneContent buildScene(const Experiment& experiment, const std::vector<ShownRun>& runs, double time) {
  SceneContent content{
      .solid = runs.empty() ? Pose{startingPose(experiment)}
                            : poseOf(experiment, *runs.back().trace, runColour(runs.back().record.id), time)};
  if (const auto recorded = recordedPose(experiment, content.solid, time)) {
    content.ghosts.push_back(*recorded);
  }
  return content;
}

std::vector<Pose> posesThrough(const Experiment& experiment) {
  constexpr int count = 40;
  std::vector<Pose> poses(experiment.mechanism->loops().empty() ? count : 1, {startingPose(experiment)});
  for (const JointSetup& joint : experiment.joints) {
    const JointInfo& info = experiment.mechanism->joint(joint.name);
    const Series& series =
        (hasRecordedPosition(joint) ? joint.measured.series : joint.reference.series)[Quantity::Position];
    for (std::size_t i = 1; i < poses.size() && !series.empty(); ++i) {
      const double time = std::lerp(experiment.start, experiment.end, static_cast<double>(i) / (count - 1));
      if (const double position = heldValue(series, time, joint.initialPosition); std::isfinite(position)) {
        poses[i].coordinates[info.coordinate] = std::clamp(position, info.low, info.high);
      }
    }
  }
  return poses;
}

SceneContent buildLiveScene(const Experiment& experiment, const LiveFeed& feed, const QColor& colour) {
  constexpr double maxAge = 0.5;  // s: an older position of the rig is not drawn.
  SceneContent content{.solid = poseOf(experiment, feed.twin, colour, unlimited)};
  for (const JointSetup& joint : experiment.joints) {
    const std::string channel = channelName(joint.name, nameOf(Quantity::Position));
    if (const std::optional<double> position = latestOf(feed.rig, channel, feed.time - maxAge)) {
      content.ghosts.resize(1, {content.solid.coordinates, recordedGhostColour});
      content.ghosts[0].coordinates[experiment.mechanism->joint(joint.name).coordinate] = *position;
    }
  }
  for (Pose& ghost : content.ghosts) {
    closeLoops(experiment, ghost);
  }
  return content;
}

std::vector<DebugSection> debugSections(const ShownRun& run, const std::string& joint,
                                        const RunProgress& cost, double time) {
  const std::size_t sample = run.trace->indexAt(time);
  DebugSection engine{"Engine"};
  if (cost.simulatedSeconds > 0) {
    engine.rows = {
        {"tick cost", fmt::format("{:.2f} µs", 1e6 * cost.wallSeconds * cost.step / cost.simulatedSeconds)},
        {"real-time factor", fmt::format("{:.0f}", cost.simulatedSeconds / cost.wallSeconds)}};
  }
  for (const std::string_view name : solverChannels) {
    if (const Channel* channel = run.trace->find(name)) {
      engine.rows.emplace_back(name.substr(name.find('.') + 1), fmt::format("{:g}", channel->values[sample]));
    }
  }
  DebugSection controller{fmt::format("{} at {:.4f} s", joint, run.trace->time()[sample])};
  for (const ChannelInfo& info : jointChannels) {
    const Channel* channel = run.trace->find(channelName(joint, info.name));
    if (channel != nullptr && info.member == &Telemetry<double>::limit) {
      const std::string active = describeLimits(channel->values[sample], ", ");
      controller.rows.emplace(controller.rows.begin(), "active limits", active.empty() ? "none" : active);
    } else if (channel != nullptr) {
      controller.rows.emplace_back(info.name, formatQuantity(channel->values[sample], channel->unit, 5));
    }
  }
  return {engine, controller};
}

}  // namespace twinbench

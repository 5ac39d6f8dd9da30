#include "core/load/gravity_load.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/load/demand.h"
#include "core/mechanism/kinematics.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

constexpr int commandedInstants = 200;
constexpr int searchSweeps = 3;
constexpr std::size_t maxJointsSearchedFinely = 14;
constexpr int scanSteps = 12;             // To each side of zero: steps of 15°, or of 1 m.
constexpr int coarseStride = 3;           // In those steps, for many joints or a closed loop.
constexpr double gravityRounding = 1e-9;  // N·m or N. A smaller torque, or change of it, counts as none.

bool holdsPosition(const JointSetup& joint) {
  return commandedAt(joint) == Quantity::Position;
}

class GravityLoadSearch {
 public:
  explicit GravityLoadSearch(const Experiment& experiment)
      : experiment_(experiment),
        plant_(makePlant(experiment, experiment.maxTimeStep)),
        pose_(startingPose(experiment)),
        forces_(experiment.joints.size()) {
    for (const JointSetup& joint : experiment.joints) {
      joints_.push_back(experiment.mechanism->joint(joint.name));
      loads_.push_back({joint.name, joints_.back().motion, 0.0,
                        stallTorqueOf(makeActuator(joint.actuatorKind, joint.parameters))});
    }
    evaluatePose();
  }

  [[nodiscard]] const std::vector<GravityLoad>& loads() const { return loads_; }

  void evaluateCommandedPoses() {
    std::vector<std::size_t> servos;
    for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
      if (holdsPosition(experiment_.joints[joint]) && !positionsOf(joint).empty()) {
        servos.push_back(joint);
      }
    }
    for (int instant = 0; instant <= commandedInstants; ++instant) {
      const double time =
          std::lerp(experiment_.start, experiment_.end, static_cast<double>(instant) / commandedInstants);
      const std::vector<double> before = pose_;
      for (const std::size_t joint : servos) {
        const Series& reference = positionsOf(joint);
        pose_[joints_[joint].coordinate] = heldValue(reference, time, reference.value.front());
      }
      if (pose_ != before) {
        evaluatePose();
      }
    }
  }

  /// Coordinate ascent: for each joint's load in turn, one joint after another goes to where it makes that
  /// load the largest.
  void searchPoses() {
    const Mechanism& mechanism = *experiment_.mechanism;
    if (std::ranges::any_of(joints_, [&](const JointInfo& joint) { return mechanism.isInLoop(joint.id); })) {
      std::map<std::string, double> driven;
      for (const JointInfo& joint : joints_) {
        driven[joint.name] = pose_[joint.coordinate];
      }
      closure_.emplace(mechanism, leadingJoints(experiment_.fittings, driven));
      kinematics_.emplace(mechanism, Tool{mechanism.frames().front().name});
    }
    for (std::size_t loaded = 0; loaded < joints_.size(); ++loaded) {
      std::vector<double> before;
      for (int sweep = 0; sweep < searchSweeps && std::exchange(before, pose_) != pose_; ++sweep) {
        for (const JointInfo& moved : joints_) {
          moveToWorst(moved, loaded);
        }
      }
    }
  }

 private:
  [[nodiscard]] const Series& positionsOf(std::size_t joint) const {
    return experiment_.joints[joint].reference.series[Quantity::Position];
  }

  void evaluatePose() {
    for (const Mimic& mimic : experiment_.mechanism->mimics()) {
      pose_[mimic.follower.coordinate] = mimic.positionAt(pose_[mimic.leader.coordinate]);
    }
    plant_.setPose(pose_);
    plant_.gravityTerms(forces_);
    for (std::size_t joint = 0; joint < loads_.size(); ++joint) {
      loads_[joint].needed = std::max(
          loads_[joint].needed, std::abs(forces_[joint]) > gravityRounding ? std::abs(forces_[joint]) : 0.0);
    }
  }

  /// Most combinations of a parallel mechanism's joints are no pose that it can take.
  bool isPossible() {
    if (!closure_) {
      return true;
    }
    if (!closure_->close(pose_)) {
      return false;
    }
    kinematics_->place(pose_);
    return !kinematics_->brokenLimit();
  }

  void moveToWorst(const JointInfo& moved, std::size_t loaded) {
    const double step = moved.motion == Motion::Rotary ? std::numbers::pi / scanSteps : 1.0;
    double& position = pose_[moved.coordinate];
    const bool endless = moved.motion == Motion::Linear && !std::isfinite(moved.high);
    double worst = -1;
    double worstPosition = position;
    const bool spansRange = closure_ && std::isfinite(moved.high - moved.low);
    for (int steps = -scanSteps; steps <= scanSteps && !endless;
         steps += joints_.size() > maxJointsSearchedFinely || spansRange ? coarseStride : 1) {
      position = spansRange ? std::lerp(moved.low, moved.high, (steps + scanSteps) / (2.0 * scanSteps))
                            : std::clamp(steps * step, moved.low, moved.high);
      if (!isPossible()) {
        continue;
      }
      evaluatePose();
      if (std::abs(forces_[loaded]) > worst + gravityRounding) {
        worst = std::abs(forces_[loaded]);
        worstPosition = position;
      }
    }
    position = worstPosition;
  }

  const Experiment& experiment_;
  Plant plant_;
  std::vector<double> pose_;
  std::vector<JointInfo> joints_;
  std::vector<double> forces_;
  std::vector<GravityLoad> loads_;
  std::optional<LoopClosure> closure_;  ///< With `kinematics_`, only for a search with closed loops.
  std::optional<Kinematics> kinematics_;
};

}  // namespace

Finding GravityLoad::warning() const {
  const std::string_view unit = unit::torque.on(motion);
  return Finding::warning(
      "cannot-hold", joint,
      fmt::format("{} cannot hold against gravity: that takes up to {}, and its actuator gives {}.", joint,
                  formatQuantity(needed, unit, 3), formatQuantity(available, unit, 3)));
}

std::vector<GravityLoad> gravityLoads(const Experiment& experiment, PoseRange range) {
  if (floats(*experiment.mechanism, experiment.fittings)) {
    return {};
  }
  GravityLoadSearch search(experiment);
  if (range == PoseRange::Commanded) {
    search.evaluateCommandedPoses();
  } else {
    search.searchPoses();
  }
  return search.loads();
}

Warnings gravityWarnings(const Experiment& experiment) {
  Warnings warnings;
  for (const GravityLoad& load : gravityLoads(experiment, PoseRange::Commanded)) {
    if (load.exceedsStallTorque() && holdsPosition(experiment.joints[experiment.jointIndex(load.joint)])) {
      warnings.push_back(load.warning());
    }
  }
  return warnings;
}

}  // namespace twinbench

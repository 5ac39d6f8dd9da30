#pragma once

#include "core/live/episode.h"
#include "core/live/live_event.h"
#include "core/live/persistence.h"
#include "core/live/steered_run.h"
#include "core/mechanism/kinematics.h"

namespace twinbench {

/// A limit that the twin passes, somewhere ahead of the rig.
struct Prediction {
  enum class Kind { Overload, Workspace };

  Kind kind = Kind::Overload;
  double time = 0.0;  ///< s into the trajectory.
  std::string joint;  ///< Empty if it concerns the whole mechanism.
  std::string what;   ///< A clause, such as "leg2 will carry more than 500 N".
};

/// A second twin that plays the experiment's own references ahead of a rig that is known to follow them.
class Forecast {
 public:
  /// `overloads` has each joint's max load: at its load cell if it has one, or else at its
  /// actuator. An actuator that stays saturated for `persist` s is overloaded too. Throws InputError.
  Forecast(Experiment plan, std::vector<double> overloads, double persist);

  /// Goes on towards `time`, by at most `maxSpan` s, and returns what it meets for the first time since it
  /// last cleared.
  std::vector<Prediction> advance(double time, double maxSpan);

  [[nodiscard]] double time() const { return simulation_.clock().timeOf(simulation_.tick()); }
  [[nodiscard]] bool isFinished() const { return simulation_.finished(); }

  /// Compares the rig's commands at this time of the trajectory with the plan's. Returns a joint that has
  /// just been found to follow something else.
  std::optional<std::string> findDeviatingJoint(double time, const std::vector<JointSignals>& rig);

 private:
  struct Joint {
    JointInfo info;
    Quantity commanded = Quantity::Position;
    double overload = unlimited;
    double commandTolerance = 0.0;  ///< The amount by which the rig's command may differ from the plan's.
    Persistence saturated;
    Persistence offPlan;
    Episode overloaded;
    Episode outOfRange;
  };

  void examine(std::vector<Prediction>& found);

  Experiment plan_;
  Simulation simulation_;
  std::vector<Joint> joints_;
  std::optional<Kinematics> kinematics_;  ///< If the mechanism has cone limits.
  Episode coneBroken_;
};

}  // namespace twinbench

#pragma once

// What the fitting logs say of an arm's tool, for the table that it may press on.

#include "core/mechanism/kinematics.h"
#include "core/study/robot/joint_survey.h"

namespace twinbench {

struct ToolSurvey {
  std::string frame;
  std::size_t joint = 0;     ///< One that carries it, by its place in the experiments.
  double lowest = 0.0;       ///< Its measured height, but for the lowest thousandth of the samples. m
  double lag = 0.0;          ///< The RMS of its commanded minus its measured height. m
  double stiffness = 0.0;    ///< With which the servos hold its height, from their mean compliance. N/m
  std::vector<Moment> dips;  ///< The few at which it was lowest, some seconds apart.
};

/// The experiment's own tool, or else the model's likeliest if that is an arm's: four driven joints carry it,
/// or most of them do, and two at least.
std::optional<Tool> armToolOf(const Experiment& log);

/// Nothing if the logs have no tool, or its height never changes.
std::optional<ToolSurvey> surveyTool(const std::vector<Experiment>& logs,
                                     const std::vector<JointSurvey>& joints);

/// Where a log's tool is at given positions of its joints. The log has a tool, and outlives this.
class ToolPlaces {
 public:
  explicit ToolPlaces(const Experiment& log);

  /// `positionOf` gives a joint's, from its place in the log.
  Vector3 at(const std::function<double(std::size_t)>& positionOf);
  /// At this time in one series of positions for each joint.
  Vector3 at(const std::vector<Series>& positions, double time);
  [[nodiscard]] const Kinematics& kinematics() const { return kinematics_; }

 private:
  const Experiment& log_;
  Kinematics kinematics_;
};

/// Each joint's measured positions, with no gaps.
std::vector<Series> measuredPositionsOf(const Experiment& log);

}  // namespace twinbench

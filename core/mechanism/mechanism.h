#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/parameter.h"
#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

/// A hinge or slide joint, which can take an actuator.
struct JointInfo {
  std::string name;
  Motion motion = Motion::Rotary;
  int id = 0;                  ///< MuJoCo's index of the joint.
  std::size_t coordinate = 0;  ///< Its place in qpos.
};

/// One entry of MuJoCo's qpos, and the channel of a run that holds it.
struct Coordinate {
  std::string name;
  std::string unit;
  double rest = 0.0;  ///< Its value in the model's own pose.
};

/// A compiled model as the user wrote it. It never changes, so threads and runs can share it.
class Mechanism {
 public:
  explicit Mechanism(ModelHandle model);

  [[nodiscard]] const mjModel_& model() const { return *model_; }

  /// The hinges and slides.
  [[nodiscard]] const std::vector<JointInfo>& joints() const { return joints_; }

  /// Throws InputError if there is no such joint, or if it is not a hinge or a slide.
  [[nodiscard]] const JointInfo& joint(std::string_view name) const;

  /// In the order of qpos. A hinge or a slide is JOINT.position; a ball or free joint is JOINT.qw and so on.
  [[nodiscard]] const std::vector<Coordinate>& coordinates() const { return coordinates_; }

  /// body.NAME.mass and the like, with the model's values as their defaults.
  [[nodiscard]] const std::vector<ParameterInfo>& parameters() const { return parameters_; }

  /// The model's own actuators, by MuJoCo's index, but for those that act on one of `joints`.
  [[nodiscard]] std::vector<int> actuatorsBeside(const std::vector<JointInfo>& joints) const;

  /// See plain_tree.h.
  [[nodiscard]] const std::optional<std::string>& obstacleToPlainTree() const { return obstacle_; }

 private:
  ModelHandle model_;
  std::optional<std::string> obstacle_;
  std::vector<JointInfo> joints_;
  std::vector<Coordinate> coordinates_;
  std::vector<ParameterInfo> parameters_;
};

}  // namespace twinbench

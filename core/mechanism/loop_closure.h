#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/mechanism/mechanism.h"

namespace twinbench {

/// The kinematics of closed loops. Some joints lead (the independent ones), and the other joints of the loops
/// follow so that the two points of each `connect`, and the two frames of each `weld`, coincide. A freedom
/// that is still left, such as a leg's spin between two ball joints, stays unused.
///
/// With g the loops' gaps and J their Jacobian by the followers, Newton's method takes the steps Δq = −J⁺·g,
/// with continuation along the leaders' way from a closed pose. The mechanism must outlive this.
class LoopClosure {
 public:
  /// Joints that mimic or are mimicked lead too.
  LoopClosure(const Mechanism& mechanism, const std::vector<std::string>& leaders);

  /// Moves the followers in `pose`, which is MuJoCo's qpos, to where its leaders put them. Of the ways to
  /// assemble the loops, that is the one reached from the model's own pose. Returns false, and changes
  /// nothing, if the loops cannot close on the way there.
  bool close(std::span<double> pose);

  // The functions below refer to the pose that was last closed. Vectors have an entry for each degree of
  // freedom.

  [[nodiscard]] bool follows(int dof) const { return follows_[dof]; }
  /// Sets the followers' velocities from the others'.
  void completeVelocity(std::span<double> velocity) const;
  /// The velocities when this degree of freedom moves at unit speed, and every other that leads is at rest.
  [[nodiscard]] std::vector<double> motionOf(int dof) const;
  [[nodiscard]] std::vector<double> motionOf(const JointInfo& joint) const;
  /// The smallest set of the followers' hinges and slides that would have to lead for the loops to have one
  /// pose. They are slides where possible, and near the base.
  [[nodiscard]] std::vector<int> spareJoints() const;
  /// The followers' accelerations at these complete velocities, while no other joint accelerates.
  [[nodiscard]] std::vector<double> drift(std::span<const double> velocity);

 private:
  /// Each loop's gap, from its second point to its first, and a weld's rotation error. It places `data_`.
  std::vector<double> gapsAt(std::span<const double> pose);
  /// The gaps' Jacobian where `data_` is, with a row for each gap.
  [[nodiscard]] std::vector<double> jacobian() const;
  /// Adds −J⁺·`rates`: the minimum-norm motion of the followers that cancels these rates of the gaps.
  void addCorrection(std::span<const double> rates, std::span<double> motion) const;
  void factorise();
  bool converge(std::vector<double>& pose);
  bool continueTo(std::vector<double> from, std::span<const double> to);

  const Mechanism* mechanism_;
  DataHandle data_;
  std::ptrdiff_t rows_ = 0;
  std::vector<bool> follows_;
  std::vector<int> followers_;
  std::vector<double> closed_;
  std::vector<double> jacobian_;
  std::vector<double> pseudoInverse_;  ///< The pseudo-inverse of the followers' columns of `jacobian_`.
};

/// From a loop's second point to its first, in a placed `data`.
Vector3 gapOf(const mjModel_& model, const mjData_& data, int equality);

/// The largest gap of the model's closed loops in this pose, which is MuJoCo's qpos, in m.
double largestGap(const Mechanism& mechanism, std::span<const double> pose);

}  // namespace twinbench

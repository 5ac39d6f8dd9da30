#pragma once

#include <map>
#include <optional>
#include <span>

#include "core/mechanism/fittings.h"
#include "core/mechanism/mechanism.h"

namespace twinbench {

/// MuJoCo's qpos at the start of a run, given the driven joints' positions. A joint that mimics another, and
/// has no position of its own, starts where that one puts it.
std::vector<double> startingPose(const Mechanism& mechanism, const Fittings& fittings,
                                 const std::map<std::string, double>& driven);

/// How the tool moves per unit of one joint's motion, in the world frame.
struct Twist {
  Vector3 linear;
  Vector3 angular;
};

/// Where a mechanism's tool is in one pose after another. The mechanism must outlive it.
class Kinematics {
 public:
  /// Throws InputError if there is no such frame.
  Kinematics(const Mechanism& mechanism, const Tool& tool);

  /// The rest is about this pose, which is MuJoCo's qpos. It allocates nothing.
  void place(std::span<const double> pose);

  [[nodiscard]] Placement tool() const;
  /// With the joints that mimic `joint` moving along.
  [[nodiscard]] Twist twistOf(const JointInfo& joint) const;
  /// Whether the joint lies between the world and the tool.
  [[nodiscard]] bool carriesTool(const JointInfo& joint) const { return inChain_[joint.id]; }
  /// Whether it does, or one that mimics it.
  [[nodiscard]] bool movesTool(const JointInfo& joint) const;
  /// Whether a ball or free joint does.
  [[nodiscard]] bool toolFloats() const;
  /// The mean height of the joints that move the tool.
  [[nodiscard]] double meanHeight() const;
  /// "A and B", for two bodies that overlap; nothing if none do.
  [[nodiscard]] std::optional<std::string> overlap();

 private:
  const Mechanism& mechanism_;
  DataHandle data_;
  FrameInfo frame_;
  Vector3 offset_;
  std::vector<bool> inChain_;  ///< By MuJoCo's index of the joint.
};

}  // namespace twinbench

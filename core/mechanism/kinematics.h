#pragma once

#include <map>
#include <optional>
#include <span>

#include "core/mechanism/fittings.h"
#include "core/mechanism/mechanism.h"

namespace twinbench {

/// MuJoCo's qpos at the start of a run, given the driven joints' positions. A joint that mimics another, and
/// has no position of its own, starts where that one puts it. So do the passive joints of closed loops.
std::vector<double> startingPose(const Mechanism& mechanism, const Fittings& fittings,
                                 const std::map<std::string, double>& driven);

/// The joints whose positions an experiment decides: those that are driven, restrained or given one.
std::vector<std::string> leadingJoints(const Fittings& fittings, const std::map<std::string, double>& driven);

/// Whether the robot's base is left to move, so that its joints' loads depend on what it stands on.
bool floats(const Mechanism& mechanism, const Fittings& fittings);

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

  /// Forward kinematics for `pose`, which is MuJoCo's qpos. The functions below refer to it. It allocates
  /// nothing.
  void place(std::span<const double> pose);

  [[nodiscard]] Placement tool() const;
  /// The joint's column of the tool's Jacobian, with the joints that mimic `joint` moving along.
  [[nodiscard]] Twist twistOf(const JointInfo& joint) const;
  /// The tool's twist at these velocities of every degree of freedom.
  [[nodiscard]] Twist twistAt(std::span<const double> velocity) const;
  /// Whether the joint lies between the world and the tool.
  [[nodiscard]] bool carriesTool(const JointInfo& joint) const { return inChain_[joint.id]; }
  /// Whether the joint carries the tool, or a joint does that mimics it or is in a closed loop with it.
  [[nodiscard]] bool movesTool(const JointInfo& joint) const;
  /// Whether a ball or free joint carries the tool, and is in no closed loop.
  [[nodiscard]] bool toolFloats() const;
  /// The mean height of the joints that move the tool.
  [[nodiscard]] double meanHeight() const;
  /// "A and B", for two bodies that overlap; nothing if none do.
  [[nodiscard]] std::optional<std::string> overlap();
  /// A clause on the cone limit that is exceeded furthest; nothing if none is.
  [[nodiscard]] std::optional<std::string> brokenLimit() const;

 private:
  const Mechanism& mechanism_;
  DataHandle data_;
  FrameInfo frame_;
  Vector3 offset_;
  std::vector<bool> inChain_;  ///< By MuJoCo's index of the joint.
};

}  // namespace twinbench

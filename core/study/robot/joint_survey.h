#pragma once

#include "core/study/robot/robot_fit.h"

namespace twinbench {

/// Where a no-load speed that is not known is first tried. A heuristic.
inline constexpr double noLoadOverTopSpeed = 2.5;

/// A time in one of the fitting logs.
struct Moment {
  std::size_t log = 0;
  double time = 0.0;
};

/// How a joint moves in the fitting logs.
struct JointMotion {
  double period = 0.0;  ///< s between samples.
  double offset = 0.0;  ///< The mean of position minus command.
  double lag = 0.0;     ///< The RMS of command minus position.
  double speed = 0.0;   ///< RMS.
  double topSpeed = 0.0;
  double topAcceleration = 0.0;
  double lowest = unlimited;  ///< Of the measured positions.
  double highest = -unlimited;
  double lowestCommand = unlimited;
  double highestCommand = -unlimited;
};

/// What the model and the fitting logs say of a driven joint, before anything is fitted.
struct JointSurvey : JointMotion {
  JointInfo info;
  std::string body;          ///< The link that it carries.
  std::size_t limb = 0;      ///< No joint acts on one of another limb.
  std::string size;          ///< The same for joints with one kind of actuator and one effort limit.
  std::string kind;          ///< The same for those of one size at the same place in like limbs.
  double linkInertia = 0.0;  ///< `inertia` without the armature.
  double inertia = 0.0;      ///< Apparent, at the start.
  double stiffness = 0.0;    ///< The gain, or a guess from the effort limit.
  double stallTorque = unlimited;

  /// Then the model's speed limit, which `generic-joint` takes for its no-load speed, is not that.
  [[nodiscard]] bool outrunsModel() const { return topSpeed > info.maxSpeed; }
  /// What the drive typically exerts.
  [[nodiscard]] double torque() const { return std::min(stiffness * lag, stallTorque); }
};

std::vector<JointMotion> surveyMotions(const std::vector<Experiment>& logs);
std::vector<JointSurvey> surveyJoints(const Experiment& first, const std::vector<JointMotion>& motions);

/// The mean over the joints of its size, which share a prior.
template <class Of>
double typicalOf(const std::vector<JointSurvey>& joints, const JointSurvey& joint, const Of& of) {
  double sum = 0.0;
  for (const JointSurvey& other : joints) {
    sum += other.size == joint.size ? std::invoke(of, other) : 0.0;
  }
  return sum / static_cast<double>(std::ranges::count(joints, joint.size, &JointSurvey::size));
}

}  // namespace twinbench

#pragma once

#include "core/study/robot/effects.h"
#include "core/study/robot/joint_survey.h"

namespace twinbench {

/// Values from which a local search finds the minimum, for joints of kind `pd-joint`, whose own values are
/// only assumed. They are the best of some quasi-random points, for the joints of each size. The ranges are
/// those of servos in general, as ratios to the stiffness, so they suit a robot of any size.
Variant firstGuess(const RobotProblem& problem, const std::vector<JointSurvey>& joints);

/// A second start, in which most of the delay of each joint whose damping gain is not known has become
/// damping. In (kp + kd·s + J·s²)·exp(T·s), taking t from T makes kd + kp·t and J + kd·t + kp·t²/2, to the
/// second order.
Candidate withDelayAsDamping(const Effects& effects, Candidate candidate, const Experiment& log);

}  // namespace twinbench

#include "core/task/inverse_kinematics.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numbers>
#include <random>

namespace twinbench {
namespace {

// The solver's settings are heuristics.
constexpr double postureLength = 0.03;  // ℓ, in m.
constexpr double limitZone = 0.15;      // rad or m, but at most a fifth of the range.
constexpr double limitWeight = 30;
constexpr double maxJointStep = 0.3;  // rad or m.
constexpr double minDamping = 1e-12;  // λ, in m².
constexpr double dampingAfterFailure = 1e-6;
constexpr double maxDamping = 1e3;
constexpr double convergedError = 1e-11;  // m
constexpr int maxFollowingSteps = 40;
constexpr int maxSearchSteps = 300;
constexpr double escapeBend = 0.05;           // rad or m
constexpr double minImprovement = 1e-6;       // m, for a restart to be preferred.
constexpr double manipulabilityFloor = 1e-8;  // Added to JJᵀ, so that the logarithm stays finite.
constexpr double limitTolerance = 1e-6;       // rad or m
constexpr int solverRestarts = 40;
constexpr double maxLeverage = 300;  // The tool's motion over a joint's.

using Vector6 = Eigen::Matrix<double, 6, 1>;
using Matrix6 = Eigen::Matrix<double, 6, 6>;

Vector6 weighted(const Twist& twist, bool orients) {
  const Vector3 turn = (orients ? InverseKinematics::leverArm : 0.0) * twist.angular;
  return Vector6{twist.linear.x, twist.linear.y, twist.linear.z, turn.x, turn.y, turn.z};
}

/// One joint's part in a step.
struct Column {
  Vector6 motion;
  double inverseWeight = 1.0;  ///< 1/(the cost's second derivative); 0 once a limit stops the joint.
  double postureStep = 0.0;    ///< The step that would lower the cost alone.
};

/// cost = ½(q − posture)² + limitWeight·depth³/(3·zone), with depth counted into the zone before a limit.
Column columnOf(const JointInfo& joint, double position, double posture, double postureGain) {
  const double zone = std::min(limitZone, (joint.high - joint.low) / 5);
  const double above = std::max(0.0, position - (joint.high - zone));
  const double below = std::max(0.0, joint.low + zone - position);
  const double gradient = position - posture + limitWeight * (above * above - below * below) / zone;
  const double inverseWeight = 1 / (1 + 2 * limitWeight * (above + below) / zone);
  return {{}, inverseWeight, -postureGain * inverseWeight * gradient};
}

}  // namespace

InverseKinematics::InverseKinematics(const Arm& arm)
    : arm_(arm), kinematics_(*arm.mechanism, arm.tool), pose_(arm.pose) {
  for (const std::string& name : arm.joints) {
    joints_.push_back(arm.mechanism->joint(name));
    posture_.push_back(arm.pose[joints_.back().coordinate]);
  }
  if (!arm.mechanism->loops().empty()) {
    closure_.emplace(*arm.mechanism, arm.joints);
  }
  setPositions(posture_);
  keepPosture();
}

void InverseKinematics::setPositions(const std::vector<double>& positions) {
  std::vector<double> pose = pose_;
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    pose[joints_[i].coordinate] = std::clamp(positions[i], joints_[i].low, joints_[i].high);
  }
  for (const Mimic& mimic : arm_.mechanism->mimics()) {
    pose[mimic.follower.coordinate] = mimic.positionAt(pose[mimic.leader.coordinate]);
  }
  if (!closure_ || closure_->close(pose)) {
    pose_ = pose;
  }
  positions_.resize(joints_.size());
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    positions_[i] = pose_[joints_[i].coordinate];
  }
  kinematics_.place(pose_);
}

Twist InverseKinematics::twistOf(const JointInfo& joint) const {
  return closure_ && arm_.mechanism->isInLoop(joint.id) ? kinematics_.twistAt(closure_->motionOf(joint))
                                                        : kinematics_.twistOf(joint);
}

bool InverseKinematics::isNearParallelSingularity() const {
  return closure_ && std::any_of(joints_.begin(), joints_.end(), [&](const JointInfo& joint) {
           const double size = arm_.mechanism->extent();
           const Twist twist = twistOf(joint);
           return std::hypot(twist.linear.norm(), size * twist.angular.norm()) >
                  maxLeverage * (joint.motion == Motion::Rotary ? size : 1.0);
         });
}

/// Weighted damped least squares, with W⁻¹ the inverse weights and p the posture steps:
///
///     Δq = p + W⁻¹·Jᵀ·(J·W⁻¹·Jᵀ + λ·I)⁻¹·(error − J·p)
std::vector<double> InverseKinematics::stepTowards(const Twist& error, bool orients, double damping,
                                                   double postureGain) const {
  std::vector<Column> columns;
  columns.reserve(joints_.size());
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    columns.push_back(columnOf(joints_[i], positions_[i], posture_[i], postureGain));
    columns.back().motion = weighted(twistOf(joints_[i]), orients);
  }
  std::vector<double> step(joints_.size());
  // A joint that would pass a limit stops there, and the others make up for it.
  for (bool stopped = true; stopped;) {
    Matrix6 gram = damping * Matrix6::Identity();
    Vector6 remaining = weighted(error, orients);
    for (const Column& column : columns) {
      gram += column.inverseWeight * column.motion * column.motion.transpose();
      remaining -= column.postureStep * column.motion;
    }
    const Vector6 multipliers = gram.ldlt().solve(remaining);
    double largest = maxJointStep;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      step[i] = columns[i].postureStep + columns[i].inverseWeight * columns[i].motion.dot(multipliers);
      largest = std::max(largest, std::abs(step[i]));
    }
    stopped = false;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      step[i] *= maxJointStep / largest;
      const double allowed =
          std::clamp(step[i], joints_[i].low - positions_[i], joints_[i].high - positions_[i]);
      if (!stopped && allowed != step[i] && columns[i].inverseWeight > 0) {
        columns[i] = {columns[i].motion, 0.0, allowed};
        stopped = true;
      }
    }
  }
  return step;
}

/// Levenberg-Marquardt: λ falls tenfold after a step that lowers the error, and rises tenfold after any
/// other.
PoseError InverseKinematics::converge(const Placement& target, bool orients, double postureGain,
                                      int maxSteps) {
  const auto errorNow = [&] {
    const Placement tool = kinematics_.tool();
    return Twist{target.position - tool.position,
                 orients ? (target.rotation * tool.rotation.inverse()).vector() : Vector3()};
  };
  Twist error = errorNow();
  double damping = minDamping;
  for (int count = 0; count < maxSteps && damping < maxDamping; ++count) {
    const double size = weighted(error, orients).norm();
    if (size < convergedError && postureGain == 0) {
      break;
    }
    const std::vector<double> before = positions_;
    std::vector<double> after = stepTowards(error, orients, damping, postureGain);
    std::transform(after.begin(), after.end(), before.begin(), after.begin(), std::plus());
    setPositions(after);
    // The step for the posture's sake may leave an error of the second order, which the next steps take out.
    if (const Twist remaining = errorNow(); postureGain > 0 || weighted(remaining, orients).norm() < size) {
      error = remaining;
      damping = std::max(minDamping, damping / 10);
    } else {
      setPositions(before);
      damping = std::max(10 * damping, dampingAfterFailure);
    }
    postureGain = 0;
  }
  return {error.linear.norm(), error.angular.norm()};
}

PoseError InverseKinematics::follow(const Placement& target, double travel) {
  const bool isRedundant = joints_.size() > 6 || !arm_.orients;
  const std::vector<double> before = positions_;
  PoseError error = converge(target, arm_.orients, isRedundant ? -std::expm1(-travel / postureLength) : 0.0,
                             maxFollowingSteps);
  // From a straight arm no first-order step leads inwards, so bend it a little one way, and then the other.
  for (const double nudge : {escapeBend, -escapeBend}) {
    if (!error.isNegligible()) {
      const std::vector<double> stuck = positions_;
      std::vector<double> bent = before;
      std::transform(bent.begin(), bent.end(), bent.begin(),
                     [&](double position) { return position + nudge; });
      setPositions(bent);
      const PoseError again = converge(target, arm_.orients, 0, maxFollowingSteps);
      if (again.isNegligible()) {
        error = again;
      }
      setPositions(again.isNegligible() ? positions_ : stuck);
    }
  }
  return error;
}

PoseError InverseKinematics::search(const Placement& target, bool orients) {
  const auto size = [](const PoseError& error) { return std::hypot(error.position, leverArm * error.angle); };
  const std::vector<double> first = positions_;
  PoseError best = converge(target, orients, 0, maxSearchSteps);
  std::vector<double> nearest = positions_;
  std::mt19937 generator(9283);
  for (int attempt = 1; attempt <= solverRestarts && !best.isNegligible() && !closure_; ++attempt) {
    std::vector<double> start = first;
    for (double& position : start) {
      position +=
          std::numbers::pi * attempt / solverRestarts * (static_cast<double>(generator()) / 0x1p31 - 1);
    }
    setPositions(start);
    if (const PoseError error = converge(target, orients, 0, maxSearchSteps);
        error.isNegligible() || size(error) < size(best) - minImprovement) {
      best = error;
      nearest = positions_;
    }
  }
  setPositions(nearest);
  return best;
}

/// ½·ln det(JJᵀ)
double InverseKinematics::logManipulability() const {
  Matrix6 gram = manipulabilityFloor * Matrix6::Identity();
  for (const JointInfo& joint : joints_) {
    const Vector6 motion = weighted(twistOf(joint), arm_.orients);
    gram += motion * motion.transpose();
  }
  return gram.ldlt().vectorD().array().abs().log().sum() / 2;
}

std::vector<std::string> InverseKinematics::jointsAtLimits() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    if (std::min(positions_[i] - joints_[i].low, joints_[i].high - positions_[i]) < limitTolerance) {
      names.push_back(joints_[i].name);
    }
  }
  return names;
}

}  // namespace twinbench

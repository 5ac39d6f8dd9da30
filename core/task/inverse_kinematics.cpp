#include "core/task/inverse_kinematics.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numbers>
#include <random>

namespace twinbench {
namespace {

constexpr double memoryLength = 0.03;  // ℓ, in m.
constexpr double limitZone = 0.15;     // rad or m, but at most a fifth of the range.
constexpr double limitWeight = 30;
constexpr double longestStep = 0.3;  // rad or m.
constexpr double minDamping = 1e-12;
constexpr int solverRestarts = 40;
constexpr double maxLeverage = 300;

using Vector6 = Eigen::Matrix<double, 6, 1>;
using Matrix6 = Eigen::Matrix<double, 6, 6>;

Vector6 weighted(const Twist& twist, bool orients) {
  const Vector3 turn = (orients ? InverseKinematics::leverArm : 0.0) * twist.angular;
  return Vector6{twist.linear.x, twist.linear.y, twist.linear.z, turn.x, turn.y, turn.z};
}

/// One joint's part in a step.
struct Column {
  Vector6 motion;
  double mobility = 1.0;  ///< The inverse of the cost's curvature; 0 once it is stopped by a limit.
  double wish = 0.0;      ///< The step that it would take for the cost's sake.
};

/// cost = ½(q − posture)² + limitWeight·depth³/(3·zone), with depth counted into the zone before a limit.
Column columnOf(const JointInfo& joint, double position, double posture, double pull) {
  const double zone = std::min(limitZone, (joint.high - joint.low) / 5);
  const double above = std::max(0.0, position - (joint.high - zone));
  const double below = std::max(0.0, joint.low + zone - position);
  const double slope = position - posture + limitWeight * (above * above - below * below) / zone;
  const double mobility = 1 / (1 + 2 * limitWeight * (above + below) / zone);
  return {{}, mobility, -pull * mobility * slope};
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

bool InverseKinematics::isLosingHold() const {
  return closure_ && std::any_of(joints_.begin(), joints_.end(), [&](const JointInfo& joint) {
           const double size = arm_.mechanism->extent();
           const Twist twist = twistOf(joint);
           return std::hypot(twist.linear.norm(), size * twist.angular.norm()) >
                  maxLeverage * (joint.motion == Motion::Rotary ? size : 1.0);
         });
}

std::vector<double> InverseKinematics::stepTowards(const Twist& error, bool orients, double damping,
                                                   double pull) const {
  std::vector<Column> columns;
  columns.reserve(joints_.size());
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    columns.push_back(columnOf(joints_[i], positions_[i], posture_[i], pull));
    columns.back().motion = weighted(twistOf(joints_[i]), orients);
  }
  std::vector<double> step(joints_.size());
  // A joint that would pass a limit stops there, and the others make up for it.
  for (bool stopped = true; stopped;) {
    Matrix6 reach = damping * Matrix6::Identity();
    Vector6 left = weighted(error, orients);
    for (const Column& column : columns) {
      reach += column.mobility * column.motion * column.motion.transpose();
      left -= column.wish * column.motion;
    }
    const Vector6 force = reach.ldlt().solve(left);
    double longest = longestStep;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      step[i] = columns[i].wish + columns[i].mobility * columns[i].motion.dot(force);
      longest = std::max(longest, std::abs(step[i]));
    }
    stopped = false;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      step[i] *= longestStep / longest;
      const double allowed =
          std::clamp(step[i], joints_[i].low - positions_[i], joints_[i].high - positions_[i]);
      if (!stopped && allowed != step[i] && columns[i].mobility > 0) {
        columns[i] = {columns[i].motion, 0.0, allowed};
        stopped = true;
      }
    }
  }
  return step;
}

Miss InverseKinematics::converge(const Placement& target, bool orients, double pull, int maxSteps) {
  const auto errorNow = [&] {
    const Placement tool = kinematics_.tool();
    return Twist{target.position - tool.position,
                 orients ? (target.rotation * tool.rotation.inverse()).vector() : Vector3()};
  };
  Twist error = errorNow();
  double damping = minDamping;
  for (int count = 0; count < maxSteps && damping < 1e3; ++count) {
    const double size = weighted(error, orients).norm();
    if (size < 1e-11 && pull == 0) {
      break;
    }
    const std::vector<double> before = positions_;
    std::vector<double> after = stepTowards(error, orients, damping, pull);
    std::transform(after.begin(), after.end(), before.begin(), after.begin(), std::plus());
    setPositions(after);
    // The step for the posture's sake may leave an error of the second order, which the next steps take out.
    if (const Twist left = errorNow(); pull > 0 || weighted(left, orients).norm() < size) {
      error = left;
      damping = std::max(minDamping, damping / 10);
    } else {
      setPositions(before);
      damping = std::max(10 * damping, 1e-6);
    }
    pull = 0;
  }
  return {error.linear.norm(), error.angular.norm()};
}

Miss InverseKinematics::follow(const Placement& target, double travel) {
  const bool spare = joints_.size() > 6 || !arm_.orients;
  const std::vector<double> before = positions_;
  Miss miss = converge(target, arm_.orients, spare ? -std::expm1(-travel / memoryLength) : 0.0, 40);
  // From a straight arm no first-order step leads inwards, so bend it a little one way, and then the other.
  for (const double nudge : {0.05, -0.05}) {
    if (!miss.isNone()) {
      const std::vector<double> stuck = positions_;
      std::vector<double> bent = before;
      std::transform(bent.begin(), bent.end(), bent.begin(),
                     [&](double position) { return position + nudge; });
      setPositions(bent);
      const Miss again = converge(target, arm_.orients, 0, 40);
      miss = again.isNone() ? again : miss;
      setPositions(again.isNone() ? positions_ : stuck);
    }
  }
  return miss;
}

Miss InverseKinematics::search(const Placement& target, bool orients) {
  const auto size = [](const Miss& miss) { return std::hypot(miss.position, leverArm * miss.angle); };
  const std::vector<double> first = positions_;
  Miss best = converge(target, orients, 0, 300);
  std::vector<double> nearest = positions_;
  std::mt19937 generator(9283);
  for (int attempt = 1; attempt <= solverRestarts && !best.isNone() && !closure_; ++attempt) {
    std::vector<double> start = first;
    for (double& position : start) {
      position +=
          std::numbers::pi * attempt / solverRestarts * (static_cast<double>(generator()) / 0x1p31 - 1);
    }
    setPositions(start);
    if (const Miss miss = converge(target, orients, 0, 300);
        miss.isNone() || size(miss) < size(best) - 1e-6) {
      best = miss;
      nearest = positions_;
    }
  }
  setPositions(nearest);
  return best;
}

double InverseKinematics::dexterity() const {
  Matrix6 reach = 1e-8 * Matrix6::Identity();
  for (const JointInfo& joint : joints_) {
    const Vector6 motion = weighted(twistOf(joint), arm_.orients);
    reach += motion * motion.transpose();
  }
  return reach.ldlt().vectorD().array().abs().log().sum() / 2;
}

std::vector<std::string> InverseKinematics::jointsAtLimits() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    if (std::min(positions_[i] - joints_[i].low, joints_[i].high - positions_[i]) < 1e-6) {
      names.push_back(joints_[i].name);
    }
  }
  return names;
}

}  // namespace twinbench

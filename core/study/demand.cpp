#include "core/study/demand.h"

#include <algorithm>
#include <cmath>

#include "core/actuator/capability.h"
#include "core/simulation/simulation.h"

namespace twinbench {
namespace {

/// A recorded reference has samples between the streaming times, and a straight line through them keeps their
/// jitter out of the differences. Across a longer gap the last sample is held.
double streamedAt(const Series& reference, double time, double period) {
  const auto next = static_cast<std::size_t>(
      std::upper_bound(reference.time.begin(), reference.time.end(), time + timeTolerance) -
      reference.time.begin());
  if (next == 0 || next == reference.size()) {
    return reference.empty() ? 0.0 : reference.value[next == 0 ? 0 : next - 1];
  }
  const bool dense = reference.time[next] - reference.time[next - 1] < 1.5 * period;
  return dense ? interpolate(reference.time, reference.value, time) : reference.value[next - 1];
}

/// Moves a joint along its reference.
class Follower {
 public:
  Follower(const JointSetup& joint, double period)
      : actuator(makeActuator(joint.actuatorKind, joint.parameters)),
        position(joint.initialPosition),
        quantity_(commandedAt(joint)),
        reference_(joint.reference.series[quantity_]),
        period_(period) {}

  void moveTo(double time, double elapsed) {
    const double before = streamedAt(reference_, time - period_, period_);
    const double now = streamedAt(reference_, time, period_);
    const double after = streamedAt(reference_, time + period_, period_);
    const double slope = (after - before) / (2 * period_);
    if (quantity_ == Quantity::Position) {
      position = now;
      velocity = slope;
      acceleration = (after - 2 * now + before) / (period_ * period_);
    } else if (quantity_ == Quantity::Velocity) {
      position += velocity * elapsed;
      velocity = now;
      acceleration = slope;
    } else {
      commandedTorque = now;
    }
  }

  ActuatorParameters actuator;
  double position;
  double velocity = 0.0;
  double acceleration = 0.0;
  std::optional<double> commandedTorque;

 private:
  Quantity quantity_;
  const Series& reference_;
  double period_;
};

double ownTorqueOf(const Follower& joint, const JointTerms& terms) {
  return (joint.velocity == 0 ? 0.0 : std::copysign(terms.coulomb, joint.velocity)) +
         terms.viscous * joint.velocity + terms.stiffness * (joint.position - terms.springPosition);
}

}  // namespace

Quantity commandedAt(const JointSetup& joint) {
  return commandedQuantity(modeOf(makeActuator(joint.actuatorKind, joint.parameters)));
}

std::optional<double> Demand::firstExcess() const {
  const auto first = std::find(excess.begin(), excess.end(), 1.0);
  return first == excess.end() ? std::nullopt : std::optional(time[first - excess.begin()]);
}

std::vector<Demand> demandsOf(const Experiment& experiment, double referenceRate, std::size_t mostInstants) {
  const std::size_t count = experiment.joints.size();
  Plant plant = makePlant(experiment, experiment.longestStep);
  std::vector<Follower> joints;
  joints.reserve(count);
  for (const JointSetup& joint : experiment.joints) {
    joints.emplace_back(joint, 1 / referenceRate);
  }
  const auto first = static_cast<std::size_t>(std::ceil(experiment.start * referenceRate));
  const auto last = static_cast<std::size_t>((experiment.end + timeTolerance) * referenceRate);
  const std::size_t stride = last / mostInstants + 1;
  const bool floats = experiment.mechanism->floats();
  std::vector<double> inertia(count * count);
  std::vector<double> forces(count);
  std::vector<Demand> demands(count);
  for (std::size_t instant = first; instant <= last; instant += stride) {
    const double time = static_cast<double>(instant) / referenceRate;
    for (std::size_t i = 0; i < count; ++i) {
      joints[i].moveTo(time, static_cast<double>(stride) / referenceRate);
      plant.setState(i, joints[i].position, joints[i].velocity);
    }
    plant.rigidBodyTerms(inertia, forces);
    for (std::size_t i = 0; i < count; ++i) {
      double torque = ownTorqueOf(joints[i], plant.termsOf(i)) - forces[i];
      for (std::size_t other = 0; other < count; ++other) {
        torque += inertia[i * count + other] * joints[other].acceleration;
      }
      torque = joints[i].commandedTorque.value_or(floats ? std::nan("") : torque);
      Demand& demand = demands[i];
      demand.time.push_back(time);
      demand.position.push_back(joints[i].position);
      demand.velocity.push_back(joints[i].velocity);
      demand.acceleration.push_back(joints[i].acceleration);
      demand.torque.push_back(torque);
      demand.excess.push_back(
          canDeliver(joints[i].actuator, std::isnan(torque) ? 0.0 : torque, joints[i].velocity) ? 0 : 1);
    }
  }
  return demands;
}

Demand demandOf(const Segments& axis, const std::vector<Demand>& joints, std::size_t joint,
                double referenceRate) {
  const SegmentCurve curve(axis);
  Demand demand = joints.at(joint);
  for (std::size_t i = 0; i < demand.time.size(); ++i) {
    const double now = curve.valueAt(demand.time[i]);
    const double rise = curve.valueAt(demand.time[i] + 1 / referenceRate) - now;
    const double earlierRise = now - curve.valueAt(demand.time[i] - 1 / referenceRate);
    demand.velocity[i] = (rise + earlierRise) * referenceRate / 2;
    demand.acceleration[i] = (rise - earlierRise) * referenceRate * referenceRate;
    for (const Demand& other : joints) {
      demand.excess[i] = std::max(demand.excess[i], other.excess[i]);
    }
  }
  return demand;
}

}  // namespace twinbench

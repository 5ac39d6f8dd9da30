#include "core/load/demand.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/actuator/capability.h"
#include "core/actuator/parts/friction_law.h"
#include "core/actuator/servo/timing.h"
#include "core/mechanism/kinematics.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

constexpr double maxInterpolatedGap = 1.5;  // In streaming periods. A heuristic that allows for jitter.
constexpr double restThreshold = 1e-9;      // A velocity or acceleration below this, in SI, is rounding.
constexpr double negligibleTorque = 1e-12;  // N·m or N

/// A recorded reference has samples between the streaming times, and a straight line through them keeps their
/// jitter out of the differences. Across a longer gap the last sample is held.
double streamedAt(const Series& reference, double time, double period) {
  const std::size_t next = samplesUpTo(reference.time, time);
  if (next == 0 || next == reference.size()) {
    return reference.empty() ? 0.0 : reference.value[next == 0 ? 0 : next - 1];
  }
  const bool dense = reference.time[next] - reference.time[next - 1] < maxInterpolatedGap * period;
  return dense ? interpolate(reference.time, reference.value, time) : reference.value[next - 1];
}

/// Moves a joint along its reference.
class Follower {
 public:
  Follower(const JointSetup& joint, double period)
      : actuator(makeActuator(joint.actuatorKind, joint.parameters)),
        shaft(shaftLoadOf(actuator)),
        position(joint.initialPosition),
        quantity_(commandedAt(joint)),
        reference_(joint.reference.series[quantity_]),
        period_(period) {}

  /// The differences are taken about `centre`, so that they need not reach outside the run.
  void moveTo(double time, double centre, double elapsed) {
    const double before = streamedAt(reference_, centre - period_, period_);
    const double middle = streamedAt(reference_, centre, period_);
    const double after = streamedAt(reference_, centre + period_, period_);
    const double now = streamedAt(reference_, time, period_);
    const double derivative = (after - before) / (2 * period_);
    if (quantity_ == Quantity::Position) {
      position = now;
      velocity = derivative;
      acceleration = (after - 2 * middle + before) / (period_ * period_);
    } else if (quantity_ == Quantity::Velocity) {
      position += velocity * elapsed;
      velocity = now;
      acceleration = derivative;
    }
  }

  ActuatorParameters actuator;
  ShaftLoad shaft;
  double position;
  double velocity = 0.0;
  double acceleration = 0.0;

 private:
  Quantity quantity_;
  const Series& reference_;
  double period_;
};

/// The torque of the model's own friction and spring at the joint. `terms` has the actuator's friction too.
double passiveTorqueOf(const Follower& joint, const JointTerms& terms) {
  const Friction& own = joint.shaft.friction;
  return (joint.velocity == 0 ? 0.0 : std::copysign(terms.coulomb - own.coulomb, joint.velocity)) +
         (terms.viscous - own.viscous) * joint.velocity +
         terms.stiffness * (joint.position - terms.springPosition);
}

/// The torque into the gear that leaves `output`. At rest friction is not counted on to hold any of the load.
double inputFor(const FrictionLaw<double>& law, Stages on, double velocity, double acceleration,
                double output) {
  const double direction = velocity != 0 ? velocity : acceleration;
  if (std::abs(direction) < restThreshold) {
    return output + law.offset;
  }
  const auto surplus = [&](double input) {
    const StepFriction<double> friction = law.at(velocity, input, output, 0, on);
    return input + friction.bias - std::copysign(friction.dryLimit, direction) - law.viscous * velocity -
           output;
  };
  // `surplus` is linear on either side of zero, so one secant step finds its root.
  const double deficit = -surplus(0);
  return std::abs(deficit) < negligibleTorque ? deficit : deficit * deficit / (surplus(deficit) + deficit);
}

void findExcesses(const ActuatorParameters& actuator, const JointInfo& info, Demand& demand) {
  constexpr double rounding = 1e-9;
  demand.excess.resize(demand.time.size());
  const auto watch = [&](const char* limit, const std::vector<double>& values, Unit unit,
                         const auto& bounds) {
    bool isFirst = true;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (const auto [low, high] = bounds(i); values[i] < low - rounding || values[i] > high + rounding) {
        demand.excess[i] = 1;
        if (std::exchange(isFirst, false)) {
          demand.firstViolations.push_back(
              {demand.time[i], limit, unit, values[i], values[i] < low ? low : high});
        }
      }
    }
  };
  const auto within = [](double low, double high) {
    return [=](std::size_t /*sample*/) { return std::pair{low, high}; };
  };
  const Limits limits = partsOf(actuator).limit;
  const TorqueEnvelope envelope(actuator);
  const double speed = std::min(limits.speed, topSpeedOf(actuator));
  watch("position", demand.position, unit::position,
        within(std::max(info.low, limits.positionMin), std::min(info.high, limits.positionMax)));
  watch("speed", demand.velocity, unit::velocity, within(-speed, speed));
  watch("acceleration", demand.acceleration, unit::acceleration,
        within(-limits.acceleration, limits.acceleration));
  watch("torque", demand.torque, unit::torque, [&](std::size_t i) {
    return std::pair{-envelope.at(-demand.velocity[i]), envelope.at(demand.velocity[i])};
  });
}

}  // namespace

std::vector<double> motorTorquesOf(const ActuatorParameters& actuator, const JointCycle& cycle) {
  const ServoParts parts = partsOf(actuator);
  const FrictionLaw<double> law(parts.friction, parts.gear);
  const Stages on = stagesOf(parts, Timing(parts, maxShortStep));
  std::vector<double> torques(cycle.time.size());
  for (std::size_t i = 0; i < torques.size(); ++i) {
    torques[i] = parts.shaftLoad().inertia * cycle.acceleration[i] +
                 inputFor(law, on, cycle.velocity[i], cycle.acceleration[i], cycle.load[i]);
  }
  return torques;
}

Quantity commandedAt(const JointSetup& joint) {
  return commandedQuantity(modeOf(makeActuator(joint.actuatorKind, joint.parameters)));
}

std::optional<double> Demand::firstExcess() const {
  const auto first = std::find(excess.begin(), excess.end(), 1.0);
  return first == excess.end() ? std::nullopt : std::optional(time[first - excess.begin()]);
}

std::vector<Demand> demandsOf(const Experiment& experiment, double referenceRate, std::size_t maxInstants) {
  const std::size_t count = experiment.joints.size();
  Plant plant = makePlant(experiment, experiment.maxTimeStep);
  std::vector<Follower> joints;
  joints.reserve(count);
  for (const JointSetup& joint : experiment.joints) {
    joints.emplace_back(joint, 1 / referenceRate);
  }
  const auto first = static_cast<std::size_t>(std::ceil(experiment.start * referenceRate));
  const auto last = static_cast<std::size_t>((experiment.end + timeTolerance) * referenceRate);
  const std::size_t stride = last / maxInstants + 1;
  const bool baseFloats = floats(*experiment.mechanism, experiment.fittings);
  std::vector<double> inertia(count * count);
  std::vector<double> forces(count);
  std::vector<Demand> demands(count);
  for (std::size_t instant = first; instant <= last; instant += stride) {
    const double time = static_cast<double>(instant) / referenceRate;
    for (std::size_t i = 0; i < count; ++i) {
      // Before the run a joint that starts in motion has not stood still, and after it nothing is known.
      const std::size_t earliest = experiment.joints[i].initialVelocity == 0 ? first : first + 1;
      const std::size_t centre = std::max(instant < last || last == 0 ? instant : last - 1, earliest);
      joints[i].moveTo(time, static_cast<double>(centre) / referenceRate,
                       static_cast<double>(stride) / referenceRate);
      plant.setState(i, joints[i].position, joints[i].velocity);
    }
    plant.rigidBodyTerms(inertia, forces);
    for (std::size_t i = 0; i < count; ++i) {
      // Inverse dynamics: M·q̈ + passive − rigid-body forces − external load, without the rotor's inertia.
      double load = passiveTorqueOf(joints[i], plant.termsOf(i)) - forces[i] -
                    joints[i].shaft.inertia * joints[i].acceleration -
                    heldValue(experiment.joints[i].reference.load, time);
      for (std::size_t other = 0; other < count; ++other) {
        load += inertia[i * count + other] * joints[other].acceleration;
      }
      Demand& demand = demands[i];
      demand.time.push_back(time);
      demand.position.push_back(joints[i].position);
      demand.velocity.push_back(joints[i].velocity);
      demand.acceleration.push_back(joints[i].acceleration);
      demand.load.push_back(baseFloats ? std::nan("") : load);
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    const JointSetup& joint = experiment.joints[i];
    Demand& demand = demands[i];
    demand.torque = motorTorquesOf(joints[i].actuator, demand);
    if (commandedAt(joint) == Quantity::Torque) {
      std::transform(demand.time.begin(), demand.time.end(), demand.torque.begin(), [&](double time) {
        return streamedAt(joint.reference.series[Quantity::Torque], time, 1 / referenceRate);
      });
    }
    findExcesses(joints[i].actuator, experiment.mechanism->joint(joint.name), demand);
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

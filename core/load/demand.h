#pragma once

// What a motion needs. `trajectory`, `demand`, `size` and the trajectory's editor all work from this.

#include <optional>
#include <vector>

#include "core/actuator/actuator.h"
#include "core/simulation/experiment.h"
#include "core/trajectory/segments.h"

namespace twinbench {

/// A joint's motion at even intervals, and the torque that it takes out of the gear of any actuator.
struct JointCycle {
  std::vector<double> time;
  std::vector<double> velocity;
  std::vector<double> acceleration;
  std::vector<double> load;
};

/// The first sample at which a motion passes one limit.
struct Excess {
  double time = 0.0;
  std::string_view limit;  ///< "position", "speed", "acceleration" or "torque".
  Unit unit = unit::none;
  double asked = 0.0;
  double allowed = 0.0;
};

/// What following its reference exactly would ask of a joint, at the times that the reference is streamed.
/// Velocity and acceleration are central differences of what is streamed. Torques are by inverse dynamics,
/// and NaN on a floating base.
struct Demand : JointCycle {
  std::vector<double> position;
  std::vector<double> torque;  ///< `motorTorquesOf` the joint's own actuator.
  std::vector<double> excess;  ///< 1 where it passes a limit of the joint or the actuator, else 0.
  std::vector<Excess> firstViolations;

  /// The time at which the motion first passes a limit; nothing if it never does.
  [[nodiscard]] std::optional<double> firstExcess() const;
};

/// One for each driven joint. A joint in torque mode is taken to stand still, and one that is not driven to
/// stay where it starts; contacts are left out. A long run is sampled at about `maxInstants` instants, evenly
/// spread.
std::vector<Demand> demandsOf(const Experiment& experiment, double referenceRate,
                              std::size_t maxInstants = 100'000);

/// For one axis of a tool: its own velocity and acceleration, the torque of `joint`, and the excess of any
/// joint.
Demand demandOf(const Segments& axis, const std::vector<Demand>& joints, std::size_t joint,
                double referenceRate);

/// What the motor must give at each sample, referred to the output: the load's torque, its own inertia's, its
/// friction and its gear's losses.
std::vector<double> motorTorquesOf(const ActuatorParameters& actuator, const JointCycle& cycle);

/// What the joint's control mode follows.
Quantity commandedAt(const JointSetup& joint);

}  // namespace twinbench

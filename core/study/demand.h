#pragma once

#include <optional>
#include <vector>

#include "core/simulation/experiment.h"
#include "core/trajectory/segments.h"

namespace twinbench {

/// What following its reference exactly would ask of a joint, at the times that the reference is streamed.
struct Demand {
  std::vector<double> time;
  std::vector<double> velocity;  ///< This and the next are central differences of what is streamed.
  std::vector<double> acceleration;
  std::vector<double> torque;  ///< By inverse dynamics. NaN on a floating base.
  std::vector<double> excess;  ///< 1 where the actuator cannot give that torque at that speed, else 0.
  std::vector<double> position;

  /// When it first is too much; nothing if it never is.
  [[nodiscard]] std::optional<double> firstExcess() const;
};

/// One for each driven joint. A joint in torque mode is taken to stand still, and one that is not driven to
/// stay where it starts; contacts are left out. Only so many instants of a long run are looked at, evenly
/// spread.
std::vector<Demand> demandsOf(const Experiment& experiment, double referenceRate,
                              std::size_t mostInstants = 100'000);

/// For one axis of a tool: its own velocity and acceleration, the torque of `joint`, and the excess of any
/// joint.
Demand demandOf(const Segments& axis, const std::vector<Demand>& joints, std::size_t joint,
                double referenceRate);

/// What the joint's control mode follows.
Quantity commandedAt(const JointSetup& joint);

}  // namespace twinbench

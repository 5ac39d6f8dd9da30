#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

/// Coulomb friction that truly sticks: the torques that would stop each joint within a step, as far as their
/// limits allow. All spans but `response` have one entry for each joint.
struct FrictionProblem {
  std::span<const double> response;  ///< Row j: the change of each velocity per unit of torque on joint j.
  std::size_t stride = 0;            ///< From one row to the next.
  std::span<const double> limits;
  std::span<double> torques;     ///< A first guess, then the answer.
  std::span<double> velocities;  ///< At the end of the step, under `torques`.

  /// Projected Gauss-Seidel, until no torque changes by more than `tolerance` of its limit. It sweeps to and
  /// fro, which keeps an unfinished answer stable when the next step starts from it.
  void solve(double tolerance, int maxSweeps) const;
};

/// Solves the `FrictionProblem` of joints that MuJoCo steps. MuJoCo's own `frictionloss` is a soft
/// constraint, under which a loaded joint creeps, and it slows every step down. The forces of contacts and
/// limits are taken from the step before; what that gets wrong shows in the velocity, and is put right in the
/// next step.
class DryFriction {
 public:
  DryFriction(const mjModel_& model, std::vector<int> dofs);

  [[nodiscard]] const std::vector<int>& dofs() const { return dofs_; }

  /// `index` counts within the constructor's `dofs`; `limit` is in N·m or N. A joint that slid is taken to go
  /// on sliding.
  void setLimit(std::size_t index, double limit) {
    const double guess = std::abs(torques_[index]) < limits_[index] ? torques_[index] : 2 * torques_[index];
    limits_[index] = limit;
    torques_[index] = std::clamp(guess, -limit, limit);
  }
  [[nodiscard]] double limit(std::size_t index) const { return limits_[index]; }
  /// The friction that acted in the last step.
  [[nodiscard]] double torque(std::size_t index) const { return torques_[index]; }

  /// For a step that is taken without MuJoCo. `response` is as `FrictionProblem` has it, and `velocities` are
  /// at the step's end under each `torque` so far. It corrects both.
  void solve(std::span<const double> response, std::span<double> velocities);

  /// Adds the friction to qfrc_applied. Call it once qfrc_actuator is known, and before mj_step2. It
  /// allocates nothing.
  void apply(const mjModel_& model, mjData_& data);

 private:
  [[nodiscard]] bool allSlide(std::span<const double> velocities) const;
  void measureResponse(const mjModel_& model, mjData_& data);
  void addOthersDamping(const mjModel_& model, mjData_& data);

  std::vector<int> dofs_;
  std::vector<double> limits_;
  std::vector<double> torques_;
  std::vector<double> velocities_;
  std::vector<double> response_;  ///< h·M⁻¹. Among constraints it may be some steps old.
  std::int64_t stepsUntilStale_ = 0;
  std::vector<double> forces_;         ///< For each of the model's degrees of freedom.
  std::vector<double> accelerations_;  ///< For each of the model's degrees of freedom.
};

}  // namespace twinbench

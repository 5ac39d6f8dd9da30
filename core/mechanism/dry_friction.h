#pragma once

#include <vector>

#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

/// Coulomb friction that truly sticks, for steps in which MuJoCo has no constraint to solve.
///
/// MuJoCo's own `frictionloss` is a soft constraint, under which a loaded joint creeps. This finds the
/// torques f that would stop each joint within the step, v + h·M⁻¹·(forces + f) = 0, subject to |f| ≤ limit,
/// by projected Gauss-Seidel.
class DryFriction {
 public:
  DryFriction(const mjModel_& model, std::vector<int> dofs);

  /// `index` counts within the constructor's `dofs`; `limit` is in N·m or N.
  void setLimit(std::size_t index, double limit) { limits_[index] = limit; }
  [[nodiscard]] double limit(std::size_t index) const { return limits_[index]; }

  /// Adds the friction to qfrc_applied. Call it between mj_step1 and mj_step2. It allocates nothing.
  void apply(const mjModel_& model, mjData_& data);

 private:
  std::vector<int> dofs_;
  std::vector<double> limits_;
  std::vector<double> torques_;    ///< The last answer, which is the next first guess.
  std::vector<double> loads_;      ///< Rows of nv: the other forces, then a unit torque on each joint.
  std::vector<double> responses_;  ///< M⁻¹ times each row of `loads_`.
};

}  // namespace twinbench

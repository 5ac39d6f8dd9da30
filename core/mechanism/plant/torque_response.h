#pragma once

#include <Eigen/Cholesky>
#include <vector>

#include "core/mechanism/mujoco_handles.h"

namespace twinbench {

/// How MuJoCo's accelerations and constraint forces answer a change of torque on some joints, while the
/// constraints that act go on acting. `SubStepper` has the equation.
class TorqueResponse {
 public:
  TorqueResponse(const mjModel_& model, std::vector<int> dofs);

  /// `data` has been through MuJoCo's constraint solver.
  void measure(const mjModel_& model, mjData_& data);
  /// Whether the same kinds of constraints act in `data` as when it was measured.
  [[nodiscard]] bool fits(const mjData_& data) const;

  /// A column for each joint: the acceleration of each of the model's degrees of freedom, per unit of its
  /// torque.
  [[nodiscard]] auto accelerations() const { return accelerations_.leftCols(joints_); }
  /// The joints' own rows of that, times the step.
  [[nodiscard]] const Eigen::MatrixXd& velocities() const { return velocities_; }
  /// Adds what these torques do to the accelerations and the constraint forces in `data`.
  void apply(const Eigen::VectorXd& torques, mjData_& data) const;

  /// MuJoCo's Euler step takes damping implicitly, which turns accelerations a into a − A·h·D·a. This does so
  /// for the damping of the other degrees of freedom.
  void dampOthers(const mjModel_& model, Eigen::VectorXd& accelerations);

  /// The fastest rate, in 1/s, at which damping stops one of the other degrees of freedom.
  [[nodiscard]] double dampingRate() const { return dampingRate_; }

  /// Whether `torques` more would make a limit pull, or a contact.
  [[nodiscard]] bool releases(const mjData_& data, const Eigen::VectorXd& torques, bool withContacts) const;

 private:
  using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  void measureForces(const mjModel_& model, const mjData_& data);

  Eigen::Index joints_;
  std::vector<int> dofs_;  ///< The joints', and then the others that are damped.
  std::vector<std::pair<int, double>> entries_;
  Eigen::MatrixXd hessian_;
  Eigen::MatrixXd accelerations_;
  Eigen::MatrixXd velocities_;
  Eigen::VectorXd scratch_;
  RowMatrix forces_;  ///< A row for each constraint.
  std::size_t signature_ = 0;
  double dampingRate_ = 0.0;
};

}  // namespace twinbench

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/mechanism/dry_friction.h"
#include "core/mechanism/mechanism.h"

namespace twinbench {

/// A joint that takes its torque from outside, and what its actuator adds to it.
struct DrivenJoint {
  JointInfo joint;
  double inertia = 0.0;
  double position = 0.0;
  double velocity = 0.0;
};

/// Counts from the last step.
struct SolverLoad {
  int contacts = 0;
  int constraints = 0;
  int iterations = 0;
};

/// A private copy of a mechanism that MuJoCo steps, with torques on some of its joints. The model's own
/// actuators on those joints are switched off. Joints are counted in the order given to the constructor.
class Plant {
 public:
  /// `step` is in s. Throws InputError if `bodyValues` are impossible.
  Plant(const Mechanism& mechanism, const ParameterValues& bodyValues, const std::vector<DrivenJoint>& joints,
        double step);

  [[nodiscard]] double position(std::size_t joint) const { return *joints_[joint].position; }
  [[nodiscard]] double velocity(std::size_t joint) const { return *joints_[joint].velocity; }
  [[nodiscard]] std::span<const double> coordinates() const;
  [[nodiscard]] SolverLoad solverLoad() const;

  /// Sets the actuator's friction, which adds to any that the model has on the joint.
  void setFriction(std::size_t joint, double coulomb, double viscous);
  void setTorque(std::size_t joint, double torque) { joints_[joint].torque = torque; }

  /// One full MuJoCo step. It allocates nothing. Throws MujocoError.
  void step();

  /// The joint whose motion has grown beyond all reason or is no longer a number, if there is one.
  [[nodiscard]] std::optional<std::string> runawayJoint() const;

  /// What was changed or doubtful in the model, and what MuJoCo has warned of since.
  [[nodiscard]] Warnings warnings() const;

 private:
  struct Joint {
    int dof = 0;
    double ownCoulomb = 0.0;
    double ownViscous = 0.0;
    const double* position = nullptr;
    const double* velocity = nullptr;
    double torque = 0.0;
  };

  void configureOptions(double step);
  void attach(const DrivenJoint& driven);
  void switchOffActuators(const std::vector<DrivenJoint>& joints);
  void useFrictionConstraints(bool use);

  ModelHandle model_;
  DataHandle data_;
  std::vector<Joint> joints_;
  DryFriction friction_;
  bool constrained_ = false;  ///< Friction is among MuJoCo's constraints, and not in `friction_`.
  int frictionRows_ = 0;
  Warnings warnings_;
};

}  // namespace twinbench

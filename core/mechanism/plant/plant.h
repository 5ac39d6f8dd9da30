#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/mechanism/fittings.h"
#include "core/mechanism/loop_closure.h"
#include "core/mechanism/plant/dry_friction.h"
#include "core/mechanism/plant/joint_dynamics.h"
#include "core/mechanism/plant/joint_terms.h"
#include "core/mechanism/plant/limb.h"
#include "core/mechanism/plant/table_contact.h"

namespace twinbench {

/// A joint that takes its torque from outside, and its actuator's inertia and friction.
struct DrivenJoint {
  JointInfo joint;
  double inertia = 0.0;
  double coulomb = 0.0;
  double viscous = 0.0;
  double position = 0.0;
  double velocity = 0.0;
  OwnDynamics stated;  ///< An `inertia`, `coulomb` or `viscous` above zero counts as stated too.
};

/// Counts from the last step.
struct SolverLoad {
  int contacts = 0;
  int constraints = 0;
  int iterations = 0;
};

/// A private copy of a mechanism that MuJoCo steps, with torques on some of its joints. It has no locked
/// joints, though poses that come in and go out do, and is corrected as model_corrections.h says. Joints are
/// counted in the order given to the constructor. The mechanism must outlive this. The passive joints of
/// closed loops move with the driven ones in every inertia and force that is asked for.
class Plant {
 public:
  /// `step` is in s. Throws InputError if `bodyValues` are impossible.
  Plant(const Mechanism& mechanism, const ParameterValues& bodyValues, const std::vector<DrivenJoint>& joints,
        double step, const Fittings& fittings = {});

  [[nodiscard]] double position(std::size_t joint) const { return *joints_[joint].position; }
  [[nodiscard]] double velocity(std::size_t joint) const { return *joints_[joint].velocity; }
  /// The whole mechanism's qpos. Its storage stays in place, and each step updates it.
  [[nodiscard]] std::span<const double> coordinates() const;
  [[nodiscard]] SolverLoad solverLoad() const;

  /// What is stepped, for exports: the mechanism without its locked joints, the model as it was corrected,
  /// and its state.
  [[nodiscard]] const Mechanism& moving() const { return *moving_; }
  [[nodiscard]] const mjModel_& model() const { return *model_; }
  [[nodiscard]] const mjData_& data() const { return *data_; }
  /// MuJoCo's indices of the actuators of that model which are not switched off.
  [[nodiscard]] const std::vector<int>& keptActuators() const { return keptActuators_; }
  /// Whether any of those, or any gravcomp, is left.
  [[nodiscard]] bool hasOwnActuation() const;
  /// What the joint has from the model, beside its actuator's.
  [[nodiscard]] JointDynamics keptDynamics(std::size_t joint) const;

  [[nodiscard]] double timeStep() const;
  [[nodiscard]] JointTerms termsOf(std::size_t joint) const;

  /// In the present state. The model must be a plain tree; see plain_tree.h.
  [[nodiscard]] std::vector<Limb> limbs();

  /// At the present state: the joints' rows and columns of the mass matrix, and the torques on them from
  /// gravity and from the Coriolis and centrifugal effects. Without loops it allocates nothing.
  void rigidBodyTerms(std::span<double> inertia, std::span<double> forces);

  /// At rest in the present pose: the torques on the joints from gravity and springs, with those on the
  /// joints that mimic them.
  void gravityTerms(std::span<double> forces);

  /// Puts every joint at rest in this pose, which is MuJoCo's qpos.
  void setPose(std::span<const double> pose);
  void setState(std::size_t joint, double position, double velocity) {
    *joints_[joint].position = position;
    *joints_[joint].velocity = velocity;
  }

  /// Sets the actuator's friction, which replaces the model's unless the fittings add the two.
  void setFriction(std::size_t joint, double coulomb, double viscous);
  /// Adds `extra` to the limit of the dry friction that `setFriction` has set.
  void setExtraFrictionLimit(std::size_t joint, double extra) {
    friction_.setLimit(joint, std::max(joints_[joint].coulomb + extra, 0.0));
  }
  /// The dry friction that acted in the last step.
  [[nodiscard]] double dryFriction(std::size_t joint) const { return friction_.torque(joint); }
  /// Each joint's effective inertia in the present pose while all others are free: 1/(M⁻¹)ᵢᵢ.
  [[nodiscard]] std::vector<double> apparentInertias();
  void setTorque(std::size_t joint, double torque) { joints_[joint].torque = torque; }

  /// One full MuJoCo step. It allocates nothing. Throws MujocoError.
  void step();

  /// The furthest that a loop has come apart since the last call, in m.
  double takeLoopGap();
  /// The furthest that a loop has come apart since the start, in m; nothing if there are no loops.
  [[nodiscard]] std::optional<double> largestLoopGap() const;
  /// What each joint's load cell read in the last step, or at the start; 0 for one that has none.
  void readLoadCells(std::span<double> readings);

  /// Takes other body values than it was made with, and keeps its state. Throws InputError.
  void setBodyValues(const Mechanism& mechanism, const ParameterValues& bodyValues, const Fittings& fittings);

  /// Whether any speed `isRunaway`, and the joint to blame if so.
  [[nodiscard]] bool hasRunAway() const;
  [[nodiscard]] std::string runawayJoint() const;

  /// What was changed or doubtful in the model, and what MuJoCo has warned of since.
  [[nodiscard]] Warnings warnings() const;

 private:
  friend class SubStepper;

  struct Joint {
    JointInfo info;
    int dof = 0;
    JointDynamics ofModel;
    OwnDynamics replacing;
    double* position = nullptr;
    double* velocity = nullptr;
    double torque = 0.0;
    double coulomb = 0.0;
    std::optional<int> loadCell;
  };

  [[nodiscard]] JointTerms termsOfModelJoint(int joint, double coulomb) const;
  /// Those of the model's own actuators and of the table, once MuJoCo has the velocities.
  void addOwnForces();
  void measureLoopGaps();
  void readLoadCellsIn(mjData_& data, std::span<double> readings) const;
  void closeLoops();
  std::vector<double> apparentInertiasInLoops();
  /// The mass matrix and the bias in `scratch_`, as the joints that lead the loops see them.
  void reduceToLeaders();
  void mapCoordinates(const Mechanism& whole);
  void gatherPose() const;
  void correctModel(const std::vector<DrivenJoint>& joints, const Fittings& fittings);
  void attach(const DrivenJoint& driven);
  void checkStart(const Joint& joint, double position);

  mutable std::vector<double> pose_;  ///< The whole mechanism's.
  std::shared_ptr<const Mechanism> moving_;
  std::vector<int> places_;  ///< In `pose_`, of each entry of qpos; empty if no joint is locked.
  bool addsDynamics_;
  ModelHandle model_;
  DataHandle data_;
  std::vector<Joint> joints_;
  DryFriction friction_;
  std::optional<TableContact> table_;
  std::vector<int> keptActuators_;
  std::vector<double> scratch_;  ///< The whole mass matrix, then the whole bias.
  Warnings warnings_;
  std::optional<LoopClosure> closure_;
  std::vector<int> loops_;
  double recentGap_ = 0.0;
  double largestGap_ = 0.0;
};

}  // namespace twinbench

#pragma once

#include "core/engine/rig.h"
#include "core/simulation/engine_choice.h"
#include "core/simulation/scorer.h"
#include "core/simulation/setup.h"
#include "core/simulation/variant.h"

namespace twinbench {

/// What the runs of an experiment's variants have in common. Threads can share it.
struct RunPlan {
  /// `experiment` must outlive this. Throws InputError.
  RunPlan(const Experiment& planned, EngineKind engine, VectorPath vectorPath);

  const Experiment& experiment;
  Clock clock;
  EngineChoice choice;
  VectorPath path;
  ScoreSheet sheet;
  Experiment values;  ///< Without its signals, so that it is cheap to copy.
  std::vector<ActuatorParameters> actuators;
};

/// A variant, ready for an engine.
struct PreparedRun {
  Rig rig;
  Experiment values;             ///< The plan's, with the variant's.
  std::vector<double> inertias;  ///< The joints' apparent inertias at the start.
  Warnings plantWarnings;        ///< At the start.
};

/// Prepares variants one after another, on one thread. Setting a plant up takes as long as some thousand
/// ticks, so rigs that are stepped as limbs share one for as long as it fits.
class RunPreparer {
 public:
  /// `plan` must outlive this.
  explicit RunPreparer(const RunPlan& plan) : plan_(plan) {}

  /// Nothing if the variant has firmware rates or a tilt of its own, and so needs another plan. Throws
  /// InputError.
  std::optional<PreparedRun> prepare(const Variant& variant);

 private:
  void fitPlant(const Experiment& values, const std::vector<DrivenJoint>& joints);

  const RunPlan& plan_;
  std::shared_ptr<Plant> plant_;
  std::vector<DrivenJoint> joints_;  ///< What the plant was made with.
  ParameterValues bodyValues_;
  std::vector<double> inertias_;
  std::vector<Limb> limbs_;
  Warnings warnings_;
};

/// The joint's actuator, `fittedToStep`. Throws InputError that names the joint.
ActuatorParameters fittedActuator(const std::string& joint, const ActuatorParameters& actuator,
                                  double inertia, double step);

}  // namespace twinbench

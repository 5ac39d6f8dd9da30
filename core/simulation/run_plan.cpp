#include "core/simulation/run_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include "core/actuator/servo/timing.h"
#include "core/mechanism/bare_model.h"

namespace twinbench {
namespace {

constexpr double minDampingRatio = 0.05;  // Of a servo that damps an engine's errors. A heuristic.
constexpr double maxStepExcess = 2;  // Over `longestStepFor`, which is about half of what would be unstable.

/// Limbs touch nothing, so their plants need no copy of the meshes.
Experiment withoutSignals(const Experiment& experiment, EngineKind engine) {
  Experiment values{
      .mechanism = stepsLimbs(engine) ? withoutMeshes(experiment.mechanism) : experiment.mechanism,
      .bodyValues = experiment.bodyValues,
      .fittings = experiment.fittings};
  for (const JointSetup& joint : experiment.joints) {
    values.joints.push_back(
        {joint.name, joint.actuatorKind, joint.parameters, joint.initialPosition, joint.initialVelocity});
  }
  return values;
}

bool haveSameRates(const ActuatorParameters& one, const ActuatorParameters& other) {
  const ServoParts first = partsOf(one);
  const ServoParts second = partsOf(other);
  return first.drive.rate == second.drive.rate && first.outerRate() == second.outerRate();
}

/// Whether a plant with one of the joints can be given the other's friction and velocity.
bool needSamePlant(const DrivenJoint& one, const DrivenJoint& other) {
  const auto keyOf = [](const DrivenJoint& joint) {
    return std::tuple(joint.inertia, joint.position, joint.stated.armature,
                      joint.stated.coulomb || joint.coulomb > 0, joint.stated.viscous || joint.viscous > 0);
  };
  return keyOf(one) == keyOf(other);
}

/// A joint that nothing damps swings on, or rings, with whatever error it is given. A floating base and the
/// joints of closed loops go where the servos take them.
bool isWellDamped(const Experiment& experiment, const PreparedRun& run) {
  const Plant& plant = *run.rig.plant;
  const Mechanism& moving = plant.moving();
  const auto isDamped = [&](const JointInfo& joint) {
    const auto driven = std::ranges::find(experiment.joints, joint.name, &JointSetup::name);
    if (driven == experiment.joints.end()) {
      const auto idle = std::ranges::find(experiment.fittings.idleJoints, joint.name, &IdleJoint::name);
      return moving.isInLoop(joint.id) || moving.mimicOf(joint.name) != nullptr ||
             (idle != experiment.fittings.idleJoints.end() && idle->state == IdleState::Held);
    }
    if (experiment.isSteered) {
      return true;  // By its controller.
    }
    const auto index = static_cast<std::size_t>(driven - experiment.joints.begin());
    return std::ranges::count(driven->reference.enable.value, 0.0) +
                   std::ranges::count(driven->reference.stiffness.value, 0.0) ==
               0 &&
           dampingRatioOf(run.rig.drives[index].actuator(), run.inertias[index],
                          plant.termsOf(index).viscous) >= minDampingRatio;
  };
  return std::ranges::all_of(moving.joints(), isDamped) &&
         (!moving.loops().empty() || moving.ballAndFreeJoints().size() <= moving.baseJoints().size());
}

}  // namespace

RunPlan::RunPlan(const Experiment& planned, EngineKind engine, VectorPath vectorPath)
    : experiment(planned),
      clock(Clock::of(planned)),
      choice(chooseEngine(planned, engine)),
      path(vectorPath),
      sheet(planned, clock),
      values(withoutSignals(planned, choice.kind)),
      actuators(actuatorsOf(planned)) {}

ActuatorParameters fittedActuator(const std::string& joint, const ActuatorParameters& actuator,
                                  double inertia, double step) {
  return locateErrors("joint " + joint, [&] {
    if (const double longest = longestStepFor(actuator, inertia); step > maxStepExcess * longest) {
      throw InputError(fmt::format(
          "these values are too stiff for a step of {:g} s. Set simulation.step to {:.1g} s or less", step,
          longest));
    }
    return fittedToStep(actuator, inertia, step);
  });
}

void RunPreparer::fitPlant(const Experiment& values, const std::vector<DrivenJoint>& joints) {
  const bool hasLimbs = stepsLimbs(plan_.choice.kind);
  if (hasLimbs && plant_ && values.bodyValues == bodyValues_ &&
      std::ranges::equal(joints, joints_, needSamePlant)) {
    for (std::size_t i = 0; i < joints.size(); ++i) {
      plant_->setFriction(i, joints[i].coulomb, joints[i].viscous);
    }
    return;
  }
  plant_ = std::make_shared<Plant>(simulatedMechanismOf(values), values.bodyValues, joints,
                                   plan_.clock.step(), values.fittings);
  joints_ = joints;
  bodyValues_ = values.bodyValues;
  inertias_ = plant_->apparentInertias();
  limbs_ = hasLimbs ? plant_->limbs() : std::vector<Limb>();
  warnings_ = plant_->warnings();
}

std::optional<PreparedRun> RunPreparer::prepare(const Variant& variant) {
  const Experiment& experiment = plan_.experiment;
  PreparedRun run{.values = withVariant(plan_.values, variant)};
  // The lanes share one gravity.
  if (std::ranges::any_of(variant, [&](const Override& change) {
        const auto own = experiment.bodyValues.find(change.path);
        return change.path.starts_with("base.") &&
               change.value != (own == experiment.bodyValues.end() ? 0 : own->second);
      })) {
    return std::nullopt;
  }
  std::vector<ActuatorParameters> actuators = plan_.actuators;
  for (std::size_t i = 0; i < actuators.size(); ++i) {
    if (const ParameterValues& values = run.values.joints[i].parameters;
        values != experiment.joints[i].parameters) {
      actuators[i] = actuatorOf(experiment.joints[i], values);
      if (!haveSameRates(actuators[i], plan_.actuators[i])) {
        return std::nullopt;
      }
    }
  }
  const std::vector<DrivenJoint> joints = drivenJointsOf(run.values, actuators, engineLoadOf);
  fitPlant(run.values, joints);
  const std::span<const double> pose = plant_->coordinates();
  run.rig = {.plant = plant_, .limbs = limbs_, .pose = {pose.begin(), pose.end()}};
  run.inertias = inertias_;
  run.plantWarnings = warnings_;
  const double step = plan_.clock.step();
  run.rig.drives.reserve(joints.size());
  for (std::size_t i = 0; i < joints.size(); ++i) {
    run.rig.drives.emplace_back(fittedActuator(joints[i].joint.name, actuators[i], inertias_[i], step),
                                JointState<double>{joints[i].position, joints[i].velocity}, step,
                                NoiseSeeds{experiment.seed, static_cast<std::uint32_t>(i)});
  }
  for (Limb& limb : run.rig.limbs) {
    for (LimbJoint& joint : limb.joints) {
      if (joint.driven) {
        joint.terms = plant_->termsOf(*joint.driven);
        joint.velocity = joints[*joint.driven].velocity;
      }
    }
  }
  run.rig.isWellDamped = plan_.choice.kind != EngineKind::SingleJoint && isWellDamped(experiment, run);
  run.rig.coarseness = std::min(experiment.maxTimeStep / maxShortStep, 1.0);
  return run;
}

}  // namespace twinbench

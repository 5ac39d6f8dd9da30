#include "core/study/identify/rival_models.h"

#include "core/actuator/actuator.h"
#include "core/mechanism/body_parameters.h"
#include "core/mechanism/plant/model_corrections.h"
#include "core/simulation/setup.h"

namespace twinbench {
namespace {

constexpr std::array<const char*, 3> loadPaths{"motor.inertia", "friction.coulomb", "friction.viscous"};

// Heuristics of this project.
/// Of the peak torque: the start of a friction that the twin lacks.
constexpr double smallFrictionFraction = 0.005;
constexpr double peakToTypicalTorque = 3;  // Load-dependent friction is taken at the peak torque over this.
/// Armature and friction are searched from 0 to this multiple of the twin's.
constexpr double maxLoadFactor = 6;
constexpr double minGainFactor = 0.1;  // The range of the ideal PD's gains, as multiples of the drive's.
constexpr double maxGainFactor = 10;
constexpr double offTolerance = 1e-3;  // Of the range. An effect this near to its off value needs no refit.

/// The value at which the parameter's effect is gone, if it has one.
std::optional<double> offValueOf(const FitProblem& problem, const std::string& path) {
  for (const JointSetup& joint : problem.fit.front().joints) {
    const ParameterInfo* info = findParameter(parametersOf(joint.actuatorKind), path);
    if (info != nullptr && (info->is(Effect) || path.starts_with("friction.") || path == "control.delay") &&
        (info->defaultValue == 0 || info->defaultValue == 1 || std::isinf(info->defaultValue))) {
      return info->defaultValue;
    }
  }
  return std::nullopt;
}

/// The twin's armature and friction, with what it keeps of the model's. What grows with the load is taken at
/// a third of the peak torque, and a friction that the twin lacks gets a small value for the search to scale.
ParameterValues idealValuesOf(const Experiment& experiment, const JointSetup& joint,
                              const Identification& result) {
  const ActuatorParameters twin = actuatorOf(joint);
  const ServoParts parts = partsOf(twin);
  const auto found = std::find_if(result.coverage.begin(), result.coverage.end(),
                                  [&](const Coverage& each) { return each.joint == joint.name; });
  const Coverage peaks = found != result.coverage.end() ? *found : Coverage();
  const double small = smallFrictionFraction * peaks.torque;
  ParameterValues values = idealCounterpart(twin).values;
  values["drive.rate"] = firmwareRateOf(twin);  // A faster loop would chase each step of a held command.
  const Mechanism& mechanism = *experiment.mechanism;
  const JointDynamics kept = experiment.fittings.addsJointDynamics
                                 ? JointDynamics()
                                 : OwnDynamics::statedIn(joint.parameters)
                                       .keptOf(dynamicsOf(mechanism.model(), mechanism.joint(joint.name).id));
  const double perLoad = parts.friction.load + 1 - parts.gear.efficiency;
  values["motor.inertia"] = kept.armature + parts.shaftLoad().inertia;
  values["friction.coulomb"] =
      std::max(kept.coulomb + parts.friction.coulomb + perLoad * peaks.torque / peakToTypicalTorque, small);
  values["friction.viscous"] =
      std::max(kept.viscous + parts.friction.viscous, peaks.speed > 0 ? small / peaks.speed : 0.0);
  return values;
}

/// Factors on `idealValuesOf`. The joints share them, unless the twin's problem tells joints apart.
std::vector<VariedParameter> loadFactorsOf(const FitProblem& ideal, bool perJoint) {
  std::vector<VariedParameter> factors;
  for (const char* path : loadPaths) {
    for (const JointSetup& joint : ideal.fit.front().joints) {
      if (joint.parameters.at(path) > 0 && (perJoint || factors.empty() || factors.back().path != path)) {
        factors.push_back(
            {.joint = perJoint ? joint.name : "", .path = path, .high = maxLoadFactor, .scales = true});
      }
    }
  }
  return factors;
}

}  // namespace

Rival idealRival(const FitProblem& fitted, const Identification& result, bool fitsGains) {
  FitProblem problem = withEachExperiment(fitted, [&](Experiment& experiment) {
    for (JointSetup& joint : experiment.joints) {
      joint.parameters = idealValuesOf(experiment, joint, result);
      joint.actuatorKind = IdealPdParameters::kind;
    }
  });
  std::erase_if(problem.parameters, [](const VariedParameter& each) { return !isMechanismPath(each.path); });
  if (fitsGains) {
    for (const char* path : {"control.stiffness", "control.damping"}) {
      problem.parameters.push_back(
          {.path = path, .low = minGainFactor, .high = maxGainFactor, .scales = true});
    }
  }
  Point baseline = startOf(problem);
  const bool perJoint = std::any_of(fitted.parameters.begin(), fitted.parameters.end(),
                                    [](const VariedParameter& each) { return !each.joint.empty(); });
  for (const VariedParameter& factor : loadFactorsOf(problem, perJoint)) {
    problem.parameters.push_back(factor);
    baseline.push_back(0);
  }
  return {fitsGains ? "Ideal PD, gains fitted" : "Ideal PD", std::move(problem), std::move(baseline),
          Rival::Effort::Global};
}

std::optional<Rival> rivalWithout(const std::string& path, const FitProblem& fitted,
                                  const Identification& result) {
  const std::optional<double> off = offValueOf(fitted, path);
  if (!off) {
    return std::nullopt;
  }
  const bool isOffAlready =
      std::all_of(result.estimates.begin(), result.estimates.end(), [&](const Estimate& each) {
        return each.parameter.path != path ||
               std::abs(each.value - *off) < offTolerance * (each.parameter.high - each.parameter.low);
      });
  FitProblem problem = withEachExperiment(fitted, [&](Experiment& experiment) {
    experiment = withVariant(experiment, variantOf(experiment, {{.path = path}}, {*off}));
  });
  std::erase_if(problem.parameters, [&](const VariedParameter& each) { return each.path == path; });
  Point start = startOf(problem);
  return Rival{"Without " + path, std::move(problem), std::move(start),
               isOffAlready ? Rival::Effort::None : Rival::Effort::Local};
}

}  // namespace twinbench

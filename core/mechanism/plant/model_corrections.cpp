#include "core/mechanism/plant/model_corrections.h"

#include <fmt/core.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/mechanism/loop_closure.h"
#include "core/mechanism/structure.h"

namespace twinbench {
namespace {

constexpr double closedGap = 1e-6;  // m or rad
// Heuristics for a coupling that hardly gives.
constexpr double stiffTimeConstant = 3e-4;  // s, in solref.
constexpr double stiffImpedance = 0.9999;   // In solimp.

bool overlap(const std::vector<int>& some, const std::vector<int>& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

/// The twins' viscous friction is a damper too, so the flag must go, and the model's own dampers in its
/// place.
void zeroDampers(mjModel& model) {
  if ((model.opt.disableflags & mjDSBL_SPRING) != 0) {  // The two flags together also switch the fluid off.
    model.opt.density = model.opt.viscosity = 0;
  }
  model.opt.disableflags &= ~mjDSBL_DAMPER;
  for (const auto& [values, count] : std::initializer_list<std::pair<double*, mjtSize>>{
           {model.dof_damping, model.nv},
           {model.dof_dampingpoly, mjNPOLY * model.nv},
           {model.tendon_damping, model.ntendon},
           {model.tendon_dampingpoly, mjNPOLY * model.ntendon},
           {model.actuator_damping, model.nactuator},
           {model.actuator_dampingpoly, mjNPOLY * model.nactuator},
           {model.flex_damping, model.nflex},
           {model.flex_edgedamping, model.nflex}}) {
    std::fill_n(values, count, 0.0);
  }
}

/// A plugin takes no notice of disabled groups, but with no gear nothing reaches the joint.
void switchOff(mjModel& model, std::ptrdiff_t actuator) {
  double* gear = model.actuator_gear + std::ptrdiff_t{6} * model.actuator_outadr[actuator];
  const double squared = gear[0] * gear[0];
  const bool onTendon = model.actuator_trntype[actuator] == mjTRN_TENDON;
  const int id = model.actuator_trnid[2 * actuator];
  const std::ptrdiff_t target = onTendon ? id : model.jnt_dofadr[id];
  double* armature = onTendon ? model.tendon_armature : model.dof_armature;
  double* damping = onTendon ? model.tendon_damping : model.dof_damping;
  double* polynomial = onTendon ? model.tendon_dampingpoly : model.dof_dampingpoly;
  armature[target] += squared * model.actuator_armature[actuator];
  damping[target] += squared * model.actuator_damping[actuator];
  mju_addToScl(polynomial + mjNPOLY * target, model.actuator_dampingpoly + mjNPOLY * actuator, squared,
               mjNPOLY);
  std::fill_n(gear, 6, 0.0);
}

bool hasDefaultSoftness(const mjModel& model, std::ptrdiff_t equality) {
  std::array<double, mjNREF> reference{};
  std::array<double, mjNIMP> impedance{};
  mj_defaultSolRefImp(reference.data(), impedance.data());
  return std::equal(reference.begin(), reference.end(), model.eq_solref + mjNREF * equality) &&
         std::equal(impedance.begin(), impedance.end(), model.eq_solimp + mjNIMP * equality);
}

}  // namespace

void correctOptions(mjModel& model, double step, Warnings& warnings) {
  mjOption& options = model.opt;
  options.timestep = step;
  options.enableflags &= ~mjENBL_SLEEP;
  if ((options.disableflags & mjDSBL_DAMPER) != 0) {
    zeroDampers(model);
  }
  if (options.integrator == mjINT_RK4) {
    options.integrator = mjINT_EULER;
    warnings.push_back(Finding::note(
        "model-setting-replaced", "",
        "The model asks for RK4, which cannot take a sampled controller. Semi-implicit Euler is used."));
  }
}

std::vector<int> switchOffActuators(mjModel& model, const std::vector<int>& joints, Warnings& warnings) {
  std::vector<int> kept;
  std::vector<std::string> active;
  for (int id = 0; id < model.nactuator; ++id) {
    if (overlap(jointsOfActuator(model, id), joints)) {
      switchOff(model, id);
      continue;
    }
    kept.push_back(id);
    if (model.actuator_biastype[id] != mjBIAS_NONE || model.actuator_plugin[id] >= 0) {
      active.push_back(nameOrNumber(model, mjOBJ_ACTUATOR, id));
    }
  }
  if (!active.empty()) {
    warnings.push_back(Finding::warning(
        "other-actuators", "",
        fmt::format("The model's other actuators stay in place, and act with their controls at zero: {}.",
                    join(active))));
  }
  return kept;
}

void removeGravityCompensation(mjModel& model, const Mechanism& mechanism, const std::vector<int>& joints,
                               Warnings& warnings) {
  std::set<int> trees;
  for (int joint = 0; joint < model.njnt; ++joint) {
    const auto isItsMimic = [&](const Mimic& mimic) {
      return mimic.leader.id == joint || mimic.follower.id == joint;
    };
    if (std::ranges::count(joints, joint) > 0 || mechanism.isInLoop(joint) ||
        std::ranges::any_of(mechanism.mimics(), isItsMimic)) {
      trees.insert(model.body_treeid[model.jnt_bodyid[joint]]);
    }
  }
  bool removed = false;
  for (int body = 0; body < model.nbody; ++body) {
    if (model.body_gravcomp[body] != 0 && trees.contains(model.body_treeid[body])) {
      model.body_gravcomp[body] = 0;
      removed = true;
    }
  }
  if (removed) {
    warnings.push_back(
        Finding::note("gravcomp-removed", "",
                      "The model's gravcomp is left out, since the actuators carry the weight. "
                      "Model a real counterbalance as a spring or a mass."));
  }
}

void releaseMocapHandles(mjModel& model, const std::vector<int>& joints, Warnings& warnings) {
  for (int id = 0; id < model.neq; ++id) {
    if (model.eq_active0[id] && isMocapHandle(model, id) &&
        overlap(jointsBetween(model, bodiesOf(model, id)), joints)) {
      model.eq_active0[id] = false;
      const std::string name = nameOrNumber(model, mjOBJ_EQUALITY, id);
      warnings.push_back(Finding::note(
          "model-setting-replaced", name,
          fmt::format("The constraint {} is left out, since its mocap body would hold the robot still.",
                      name)));
    }
  }
}

void stiffenCouplings(mjModel& model, const Mechanism& mechanism, const std::vector<double>& pose,
                      Warnings& warnings) {
  std::vector<int> holding;
  for (const Mimic& mimic : mechanism.mimics()) {
    if (std::abs(mimic.positionAt(pose[mimic.leader.coordinate]) - pose[mimic.follower.coordinate]) <
        closedGap) {
      holding.push_back(mimic.equality);
    }
  }
  if (!mechanism.loops().empty() && largestGap(mechanism, pose) < closedGap) {
    holding.insert(holding.end(), mechanism.loops().begin(), mechanism.loops().end());
  }
  for (const std::ptrdiff_t equality : holding) {
    if (hasDefaultSoftness(model, equality)) {
      model.eq_solref[mjNREF * equality] = stiffTimeConstant;
      std::fill_n(model.eq_solimp + mjNIMP * equality, 2, stiffImpedance);
      addUnique(warnings,
                {Finding::note("model-setting-replaced", "",
                               "The model's loops and mimics are made stiff, since MuJoCo's default "
                               "softness would look like positioning error.")});
    }
  }
}

JointDynamics dynamicsOf(const mjModel& model, int joint) {
  const std::ptrdiff_t dof = model.jnt_dofadr[joint];
  const bool hasFriction = (model.opt.disableflags & (mjDSBL_FRICTIONLOSS | mjDSBL_CONSTRAINT)) == 0;
  JointDynamics dynamics{model.dof_armature[dof], hasFriction ? model.dof_frictionloss[dof] : 0.0,
                         model.dof_damping[dof]};
  if (const double* coefficients = model.dof_dampingpoly + mjNPOLY * dof;
      mju_isZero(coefficients, mjNPOLY) == 0) {
    dynamics.dampingPolynomial.assign(coefficients, coefficients + mjNPOLY);
  }
  return dynamics;
}

}  // namespace twinbench

#include "tests/benchmarks/bare_loop.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <chrono>

#include "core/actuator/actuator.h"
#include "core/simulation/command_stream.h"

namespace twinbench::bench {

BareLoop::BareLoop(const std::string& modelPath, const Experiment& experiment, BareSettings settings)
    : experiment_(experiment) {
  std::array<char, 500> message{};
  const std::unique_ptr<mjSpec, void (*)(mjSpec*)> spec(
      mj_parseXML(modelPath.c_str(), nullptr, message.data(), message.size()), mj_deleteSpec);
  if (!spec) {
    throw InputError(message.data());
  }
  spec->option.timestep = settings.step;
  if (settings.isImplicit) {
    spec->option.integrator = mjINT_IMPLICITFAST;
  }
  for (const JointSetup& joint : experiment.joints) {
    const ActuatorParameters twin = makeActuator(joint.actuatorKind, joint.parameters);
    ParameterValues ideal = idealCounterpart(twin).values;
    mjsJoint& modelled = *mjs_asJoint(mjs_findElement(spec.get(), mjOBJ_JOINT, joint.name.c_str()));
    const ShaftLoad load = shaftLoadOf(twin);
    modelled.armature += load.inertia;
    if (settings.hasFriction) {
      modelled.frictionloss += load.friction.coulomb;
      modelled.damping[0] += load.friction.viscous;
    }

    mjsActuator* actuator = mjs_addActuator(spec.get(), nullptr);
    actuator->trntype = mjTRN_JOINT;
    mjs_setString(actuator->target, joint.name.c_str());
    mjs_setToPosition(actuator, ideal["control.stiffness"], &ideal["control.damping"], nullptr, nullptr, 0);
    actuator->forcerange[0] = -ideal["control.torque_limit"];
    actuator->forcerange[1] = ideal["control.torque_limit"];
  }
  model_.reset(mj_compile(spec.get(), nullptr));
  if (!model_) {
    throw InputError(mjs_getError(spec.get()));
  }
}

double BareLoop::run() {
  constexpr double commandPeriod = 0.01;  // s
  const Clock clock = Clock::of(experiment_);
  std::vector<CommandStream> commands;
  commands.reserve(experiment_.joints.size());
  for (const JointSetup& joint : experiment_.joints) {
    commands.emplace_back(joint.reference, clock, 1);
  }
  const DataHandle data(mj_makeData(model_.get()));
  std::ranges::copy(startingPose(experiment_), data->qpos);
  const double step = model_->opt.timestep;
  const std::int64_t steps = std::llround(experiment_.end / step);
  const std::int64_t stepsPerCommand = std::llround(commandPeriod / step);
  double* const ctrl = data->ctrl + model_->nu - commands.size();  // After the model's own actuators.

  const auto began = std::chrono::steady_clock::now();
  for (std::int64_t done = 0; done < steps; ++done) {
    for (std::size_t joint = 0; done % stepsPerCommand == 0 && joint < commands.size(); ++joint) {
      ctrl[joint] = commands[joint].at(std::llround(static_cast<double>(done) * step * clock.rate)).position;
    }
    mj_step(model_.get(), data.get());
  }
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
  if (data->warning[mjWARN_BADQACC].number > 0) {
    throw WorkError("the bare loop is unstable");
  }
  return spent.count();
}

}  // namespace twinbench::bench

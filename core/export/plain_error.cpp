#include "core/export/plain_error.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <cmath>

#include "core/export/plain_values.h"
#include "core/mechanism/model_compiler.h"
#include "core/simulation/command_stream.h"
#include "core/simulation/runner.h"

namespace twinbench {
namespace {

using Progress = std::function<void(double)>;

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

/// Leaves what an export has: the references, with nothing to score.
void strip(Experiment& experiment) {
  experiment.end = std::min(experiment.end, experiment.start + PlainError::maxSpan);
  experiment.recordRate = 1 / PlainError::defaultStep;
  experiment.channels = {"position", "velocity"};
  experiment.windows.clear();
  experiment.tolerances.clear();
  experiment.task.reset();
  for (JointSetup& joint : experiment.joints) {
    joint.measured = {};
    joint.reference.disturbance = joint.reference.load = {};
  }
}

void runPlain(const Experiment& experiment, mjModel& model, std::size_t step, PlainError& error,
              const Progress& progress) {
  model.opt.timestep = error.steps.at(step);
  const DataHandle data(mj_makeData(&model));
  mj_resetDataKeyframe(&model, data.get(), mj_name2id(&model, mjOBJ_KEY, startKey));
  const Clock clock = Clock::of(experiment);
  std::vector<PlainValues> values;
  std::vector<CommandStream> commands;
  for (const JointSetup& joint : experiment.joints) {
    values.push_back(PlainValues::of(makeActuator(joint.actuatorKind, joint.parameters)));
    commands.emplace_back(joint.reference, clock, 1);
  }
  double* controls = data->ctrl + model.nu - values.size();
  for (const double time : error.time) {
    while (error.time.front() + data->time < time - model.opt.timestep / 2) {
      const std::int64_t tick = clock.first + std::llround(data->time * clock.rate);
      for (std::size_t i = 0; i < values.size(); ++i) {
        controls[i] = values[i].controlFor(commands[i].at(tick));
      }
      mj_step(&model, data.get());
      if (data->warning[mjWARN_BADQACC].number + data->warning[mjWARN_BADQVEL].number +
              data->warning[mjWARN_BADQPOS].number >
          0) {
        std::for_each(error.joints.begin(), error.joints.end(),
                      [&](PlainError::Joint& joint) { joint.plain.at(step).clear(); });
        return;
      }
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      const int id = mj_name2id(&model, mjOBJ_JOINT, experiment.joints[i].name.c_str());
      PlainError::Joint& joint = error.joints[i];
      joint.plain.at(step).push_back(joint.quantity == Quantity::Velocity
                                         ? data->qvel[model.jnt_dofadr[id]]
                                         : data->qpos[model.jnt_qposadr[id]]);
    }
    if (error.joints.front().plain.at(step).size() % 100 == 0) {
      progress(data->time / (error.time.back() - error.time.front()));
    }
  }
}

}  // namespace

double PlainError::Joint::rmse(std::size_t step) const {
  const std::vector<double>& other = plain.at(step);
  double sum = 0;
  for (std::size_t i = 0; i < other.size(); ++i) {
    sum += std::pow(other[i] - twin[i], 2);
  }
  return other.empty() ? notANumber : std::sqrt(sum / static_cast<double>(other.size()));
}

double PlainError::Joint::largest(std::size_t step) const {
  double maxError = notANumber;
  for (std::size_t i = 0; i < plain.at(step).size(); ++i) {
    maxError = std::fmax(maxError, std::abs(plain[step][i] - twin[i]));
  }
  return maxError;
}

PlainError PlainError::measure(Experiment experiment, const FolderFiles& files, const std::string& main,
                               const Progress& progress) {
  strip(experiment);
  Trace trace;
  const RunOutcome outcome = runExperiment(
      experiment, {.trace = &trace, .onChunk = [&](const Trace& /*chunk*/, const RunProgress& run) {
                     progress(0.45 * run.fraction);
                   }});
  if (outcome.status != RunStatus::Completed) {
    throw InputError("the twin must run its own experiment before it is exported. " + outcome.failure);
  }
  PlainError error{{outcome.step, defaultStep}, trace.time(), {}, outcome.warnings};
  for (const JointSetup& joint : experiment.joints) {
    const bool followsSpeed =
        modeOf(makeActuator(joint.actuatorKind, joint.parameters)) == ControlMode::Velocity;
    const Quantity quantity = followsSpeed ? Quantity::Velocity : Quantity::Position;
    error.joints.push_back({quantity, trace.find(channelName(joint.name, nameOf(quantity)))->values});
  }
  Warnings ignored;  // They are the experiment's own.
  const ModelHandle model =
      compileModel(
          main,
          [&](const std::string& name) {
            return files.contains(name) ? std::make_shared<const std::string>(files.at(name)) : nullptr;
          },
          ignored)
          .model;
  // The progress is split by the runs' rough costs: 45 % the twin, 50 % the fine step, 5 % the coarse one.
  runPlain(experiment, *model, 0, error, [&](double fraction) { progress(0.45 + 0.5 * fraction); });
  runPlain(experiment, *model, 1, error, [&](double fraction) { progress(0.95 + 0.05 * fraction); });
  return error;
}

}  // namespace twinbench

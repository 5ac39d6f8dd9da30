#include "app/plugin/twin_instance.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/actuator/engine_load.h"
#include "core/base/text.h"
#include "core/hosted/vocabulary.h"

namespace twinbench::plugin {
namespace {

constexpr double onJointTolerance = 1e-4;  // Relative, which allows for values rounded in the model's text.
constexpr int maxDisabledGroup = 30;       // The last group that has a bit in `opt.disableactuator`.
constexpr std::ptrdiff_t gearEntries = 6;  // For each actuator, in `actuator_gear`.

const std::vector<std::string>& ownKeys() {
  static const std::vector<std::string> keys{"kind",   "inputs",       "channels",        "seed",
                                             "stream", "longest_step", hosted::onJointKey};
  return keys;
}

std::string_view configOf(const mjModel& model, int instance) {
  const mjtSize end = instance + 1 < model.nplugin ? model.plugin_attradr[instance + 1] : model.npluginattr;
  return {model.plugin_attr + model.plugin_attradr[instance], model.plugin_attr + end};
}

/// The member of each of `known` that `words` names.
template <class Known>
auto membersNamed(const std::string& words, const Known& known) {
  std::vector<decltype(known.front().member)> members;
  std::istringstream stream(words);
  for (std::string word; stream >> word;) {
    const auto found =
        std::find_if(known.begin(), known.end(), [&](const auto& each) { return each.name == word; });
    if (found == known.end()) {
      throw InputError(fmt::format("there is no {}. {}", inQuotes(word), suggestion(word, namesOf(known))));
    }
    members.push_back(found->member);
  }
  return members;
}

struct Config {
  const mjModel& model;
  int instance;

  template <class Parse>
  [[nodiscard]] auto read(const std::string& key, std::string_view fallback, const Parse& parse) const {
    const std::string_view text = trim(mj_getPluginConfig(&model, instance, key.c_str()));
    return locateErrors(key, [&] { return parse(std::string(text.empty() ? fallback : text)); });
  }

  [[nodiscard]] ActuatorParameters actuator(Motion motion) const {
    const std::string kind = read("kind", actuatorKinds().front(), [](const std::string& text) {
      static_cast<void>(parametersOf(text));
      return text;
    });
    ParameterValues values;
    for (const std::string& key : std::span(configKeys()).subspan(ownKeys().size())) {
      read(key, "", [&](const std::string& text) {
        const ParameterInfo* info = text.empty() ? nullptr : findParameter(parametersOf(kind), key);
        if (info != nullptr) {
          values[key] = info->parse(text, motion);
        } else if (!text.empty()) {
          throw InputError("is no parameter of the kind " + kind);
        }
      });
    }
    hosted::refuseLoss(values);
    return makeActuator(kind, values);
  }
};

/// MuJoCo applies the rotor's inertia and the friction, so a change to them in the config alone would do
/// nothing. The joint's own values are not compared, since a program may randomise them.
void checkJoint(const Config& config, int joint, const ShaftLoad& load) {
  const std::string needed = hosted::onJointText(load);
  config.read(hosted::onJointKey, needed, [&](const std::string& text) {
    std::istringstream stream(text);
    for (const double value : {load.inertia, load.friction.coulomb, load.friction.viscous}) {
      if (std::string word;
          !(stream >> word) || std::abs(parseQuantity(word, "") - value) > onJointTolerance * value) {
        throw InputError(fmt::format(
            "the parameters need \"{}\" of the joint's armature, frictionloss and damping, and it was given "
            "\"{}\". Change the joint and this key alike, or export again",
            needed, text));
      }
    }
  });
  if (load.inertia > 0 && config.model.dof_armature[config.model.jnt_dofadr[joint]] == 0) {
    throw InputError(fmt::format(
        "its joint has no armature. Give it the twin's \"{}\" as its armature, frictionloss and damping",
        needed));
  }
}

bool isDisabled(const mjModel& model, int actuator) {
  const int group = model.actuator_group[actuator];
  return (model.opt.disableflags & mjDSBL_ACTUATION) != 0 ||
         (group >= 0 && group <= maxDisabledGroup && (model.opt.disableactuator & (1 << group)) != 0);
}

}  // namespace

const std::vector<std::string>& configKeys() {
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> all = ownKeys();
    for (const std::string& kind : actuatorKinds()) {
      addUnique(all, pathsOf(parametersOf(kind)));
    }
    return all;
  }();
  return keys;
}

TwinInstance::TwinInstance(const mjModel& model, int instance)
    : instance_(instance), config_(configOf(model, instance)), scratch_(2 * model.nv) {
  findActuators(model);
  readConfig(model);
  static_cast<void>(CommandDelay(actuator_));
  if (actuators_.size() != inputs_.size()) {
    throw InputError(fmt::format("it has {} actuators, and needs one for each of its {} inputs",
                                 actuators_.size(), inputs_.size()));
  }
  if (const auto sensors = std::count(model.sensor_plugin, model.sensor_plugin + model.nsensor, instance);
      sensors > std::ssize(channels_)) {
    throw InputError(fmt::format("it has {} sensors, but only {} channels", sensors, channels_.size()));
  }
}

void TwinInstance::findActuators(const mjModel& model) {
  for (std::ptrdiff_t id = 0; id < model.nactuator; ++id) {
    if (model.actuator_plugin[id] != instance_) {
      continue;
    }
    const int joint = model.actuator_trnid[2 * id];
    if (model.actuator_trntype[id] != mjTRN_JOINT || (!actuators_.empty() && joint != joint_) ||
        (model.jnt_type[joint] != mjJNT_HINGE && model.jnt_type[joint] != mjJNT_SLIDE)) {
      throw InputError(
          "its actuators must all act on one hinge or slide; give each joint an instance of its own");
    }
    if (model.actuator_gear[gearEntries * model.actuator_outadr[id]] != 1) {
      throw InputError("its actuators must have gear=\"1\"; the twin's own is gear.ratio");
    }
    joint_ = joint;
    actuators_.push_back(static_cast<int>(id));
  }
  if (actuators_.empty()) {
    throw InputError("no actuator uses it");
  }
}

void TwinInstance::readConfig(const mjModel& model) {
  const Config config{model, instance_};
  const auto within = [](Range range, std::string_view unit) {
    return [=](const std::string& text) { return range.check(parseQuantity(text, unit), unit); };
  };
  actuator_ = config.actuator(model.jnt_type[joint_] == mjJNT_HINGE ? Motion::Rotary : Motion::Linear);
  checkJoint(config, joint_, engineLoadOf(actuator_));
  const hosted::Input& followed =
      hosted::inputs.at(static_cast<std::size_t>(commandedQuantity(modeOf(actuator_))));
  inputs_ = config.read("inputs", followed.name, [&](const std::string& text) {
    auto members = membersNamed(text, hosted::inputs);
    if (std::ranges::count(members, followed.member) == 0) {
      throw InputError(fmt::format("it lacks {}, which this control.mode follows", followed.name));
    }
    return members;
  });
  channels_ =
      config.read("channels", "", [](const std::string& text) { return membersNamed(text, jointChannels); });
  seeds_ = {static_cast<std::uint32_t>(config.read("seed", "0", within(hosted::seedRange, ""))),
            static_cast<std::uint32_t>(config.read("stream", "0", within(hosted::seedRange, "")))};
  maxSubstep_ = config.read("longest_step", "1e-4", within(hosted::substepRange, "s"));
}

bool TwinInstance::fits(const mjModel& model) const {
  return configOf(model, instance_) == config_;
}

int TwinInstance::stateSize(const mjModel& model, int instance) {
  for (const Motion motion : {Motion::Rotary, Motion::Linear}) {
    try {
      return static_cast<int>(HostedDrive::stateSize(Config{model, instance}.actuator(motion)));
    } catch (const InputError&) {
      continue;  // The constructor reports it, once the joint is known.
    }
  }
  return 0;
}

/// A program may change the step or the integrator of a compiled model.
HostedDrive& TwinInstance::driveFor(const mjModel& model) {
  const double mobility = model.dof_invweight0[model.jnt_dofadr[joint_]];
  const Host host{.step = model.opt.timestep,
                  .maxSubstep = maxSubstep_,
                  .isSemiImplicit = model.opt.integrator != mjINT_RK4,
                  .appliesFriction = true,
                  .inertia = mobility > 0 ? 1 / mobility : unlimited};
  if (!drive_ || drive_->host() != host) {
    drive_.emplace(actuator_, seeds_, host);
  }
  return *drive_;
}

std::span<double> TwinInstance::stateIn(const mjModel& model, mjData& data) const {
  return {data.plugin_state + model.plugin_stateadr[instance_],
          static_cast<std::size_t>(model.plugin_statenum[instance_])};
}

/// Controls are delayed, limited, and taken as zero if they are no numbers, as for MuJoCo's own actuators. A
/// disabled actuator's control is zero too; if it is the one that exerts the torque, the drive is off.
Command<double> TwinInstance::commandIn(const mjModel& model, const mjData& data) const {
  Command<double> command{0, 0, 0, 1};
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const std::ptrdiff_t control = model.actuator_ctrladr[actuators_[i]];
    double value = model.actuator_delay[actuators_[i]] > 0
                       ? mj_readCtrl(&model, &data, actuators_[i], data.time, -1)
                       : data.ctrl[control];
    if (mju_isBad(value) != 0) {
      value = 0.0;
    }
    if (model.actuator_ctrllimited[control] && (model.opt.disableflags & mjDSBL_CLAMPCTRL) == 0) {
      value =
          mju_clip(value, model.actuator_ctrlrange[2 * control], model.actuator_ctrlrange[2 * control + 1]);
    }
    command.*inputs_[i] = isDisabled(model, actuators_[i]) ? 0.0 : value;
  }
  command.enable = command.enable != 0 && !isDisabled(model, actuators_.front()) ? 1.0 : 0.0;
  return command;
}

JointState<double> TwinInstance::jointIn(const mjModel& model, const mjData& data) const {
  return {data.qpos[model.jnt_qposadr[joint_]], data.qvel[model.jnt_dofadr[joint_]]};
}

HostJoint TwinInstance::hostJoint(const mjModel& model, mjData& data, JointState<double> state) {
  const int dof = model.jnt_dofadr[joint_];
  // The joint's apparent inertia is 1/(M⁻¹)ⱼⱼ, from the response to a unit force.
  double* push = scratch_.data();
  double* response = push + model.nv;
  push[dof] = 1;
  mj_solveM(&model, &data, response, push, 1);
  const int off = model.opt.disableflags;
  return {state, 1 / response[dof],
          (off & (mjDSBL_FRICTIONLOSS | mjDSBL_CONSTRAINT)) == 0 ? model.dof_frictionloss[dof] : 0.0,
          (off & mjDSBL_DAMPER) == 0 ? model.dof_damping[dof] : 0.0};
}

/// A sampled controller must not see RK4's trial states, so its stages all start from where the last step
/// ended.
void TwinInstance::computeForce(const mjModel& model, mjData& data) {
  HostedDrive& drive = driveFor(model);
  const std::span<const double> state = stateIn(model, data);
  const JointState<double> present = jointIn(model, data);
  const JointState<double> start =
      drive.host().isSemiImplicit ? present : HostedDrive::lastJoint(state).value_or(present);
  command_ = commandIn(model, data);
  const HostedDrive::Forecast forecast = drive.forecast(state, command_, hostJoint(model, data, start));
  for (const int id : actuators_) {
    data.actuator_force[model.actuator_outadr[id]] =
        id == actuators_.front() && !isDisabled(model, id) ? forecast.torque : 0.0;
  }
  sample_ = forecast.sample;
}

void TwinInstance::computeSensors(const mjModel& model, mjData& data) const {
  auto channel = channels_.begin();
  for (int id = 0; id < model.nsensor; ++id) {
    if (model.sensor_plugin[id] == instance_) {
      data.sensordata[model.sensor_adr[id]] = sample_.**channel++;
    }
  }
}

/// By now qpos and qvel have moved on, while the actuator's length, velocity and force are still those of the
/// last `mj_forward`.
void TwinInstance::advance(const mjModel& model, mjData& data) {
  HostedDrive& drive = driveFor(model);
  const std::span<double> state = stateIn(model, data);
  const int output = model.actuator_outadr[actuators_.front()];
  const JointState<double> end = jointIn(model, data);
  JointState<double> start{data.actuator_length[output], data.actuator_velocity[output]};
  if (!drive.host().isSemiImplicit) {
    const double step = model.opt.timestep;
    const double before = end.velocity - step * data.qacc[model.jnt_dofadr[joint_]];
    start = HostedDrive::lastJoint(state).value_or(
        JointState<double>{end.position - step * (before + end.velocity) / 2, before});
  }
  // The time has moved on too, and a delayed control with it. With actuation off, no force was asked for.
  const Command<double> command = isDisabled(model, actuators_.front()) ? commandIn(model, data) : command_;
  drive.commit(state, command, hostJoint(model, data, start), data.actuator_force[output], end);
}

}  // namespace twinbench::plugin

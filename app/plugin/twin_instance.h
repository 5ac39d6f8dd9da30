#pragma once

#include <mujoco/mujoco.h>

#include <optional>
#include <string>

#include "core/hosted/hosted_drive.h"

namespace twinbench::plugin {

/// All that an instance's `config` may hold: its own keys, then the parameters of every kind.
const std::vector<std::string>& configKeys();

/// One instance of the plugin in one mjData. All that a run depends on is in `plugin_state` and the model, so
/// it can be made anew at any time. Each function throws InputError.
class TwinInstance {
 public:
  /// MuJoCo asks for this before the model has its joints and actuators. It is 0 if the config is bad.
  static int stateSize(const mjModel& model, int instance);

  TwinInstance(const mjModel& model, int instance);

  /// Whether it was made from a model with the same config.
  [[nodiscard]] bool fits(const mjModel& model) const;

  /// `computeForce` and `computeSensors` leave the state as it is.
  void computeForce(const mjModel& model, mjData& data);
  void computeSensors(const mjModel& model, mjData& data) const;

  void advance(const mjModel& model, mjData& data);

 private:
  void findActuators(const mjModel& model);
  void readConfig(const mjModel& model);
  HostedDrive& driveFor(const mjModel& model);
  [[nodiscard]] std::span<double> stateIn(const mjModel& model, mjData& data) const;
  [[nodiscard]] Command<double> commandIn(const mjModel& model, const mjData& data) const;
  [[nodiscard]] JointState<double> jointIn(const mjModel& model, const mjData& data) const;
  [[nodiscard]] HostJoint hostJoint(const mjModel& model, mjData& data, JointState<double> state);

  int instance_;
  std::string config_;
  std::vector<int> actuators_;  ///< One for each of `inputs_`. The first exerts the torque.
  int joint_ = 0;
  std::vector<double Command<double>::*> inputs_;
  std::vector<double Telemetry<double>::*> channels_;
  ActuatorParameters actuator_;
  NoiseSeeds seeds_{};
  double maxSubstep_ = 0.0;

  std::optional<HostedDrive> drive_;
  Telemetry<double> sample_;  ///< `sample_` and `command_` are from the last `computeForce`.
  Command<double> command_{};
  std::vector<double> scratch_;
};

}  // namespace twinbench::plugin

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/actuator/actuator.h"
#include "core/actuator/parts/noise_seeds.h"
#include "core/actuator/parts/stages.h"
#include "core/engine/chatter.h"

namespace twinbench {

/// One joint's actuator: its kernel and that kernel's state, as flat lists of numbers. An engine copies them
/// into its lanes. Another simulator steps them here; `Servo` says in which order.
class JointDrive {
 public:
  /// `step` is the physics step, in s.
  JointDrive(const ActuatorParameters& actuator, JointState<double> start, double step,
             NoiseSeeds seeds = {});

  [[nodiscard]] const ActuatorParameters& actuator() const { return actuator_; }
  [[nodiscard]] const ServoParts& parts() const { return parts_; }
  [[nodiscard]] std::int64_t ticksPerPeriod() const { return ticksPerPeriod_; }
  [[nodiscard]] std::int64_t ticksPerOuterPeriod() const { return ticksPerOuterPeriod_; }
  /// Whether its outer loops run several times in a step, and are averaged; see `Timing`.
  [[nodiscard]] bool isAveraged() const { return isAveraged_; }
  /// Takes other values for the same kind and rates, and keeps the state.
  void retune(const ActuatorParameters& actuator);

  [[nodiscard]] Stages stages() const { return stages_; }
  [[nodiscard]] std::span<const double> kernel() const { return kernel_; }
  [[nodiscard]] std::span<double> state() { return state_; }
  static std::size_t stateSize(const ActuatorParameters& actuator);

  /// One period of the firmware, under `command`.
  void control(JointState<double> joint);
  /// Returns the torque on the joint over the coming step.
  double beginStep();
  /// What its effects add to the limit of the joint's dry friction over the coming step.
  [[nodiscard]] double extraFrictionLimit() const;
  /// Ends the step, given the joint at its end and the dry friction that acted.
  void advance(JointState<double> joint, double dryFriction);
  void report(JointState<double> joint, Telemetry<double>& sample) const;

  /// Keeps its loops and currents, but starts its heat, its energy meter and its watch for chatter afresh.
  void forgetHistory();

  Command<double> command{};
  ChatterDetector chatter;  ///< An engine tells it of the limits, at times from the run's start.

 private:
  ActuatorParameters actuator_;
  ServoParts parts_;
  double step_;
  std::int64_t ticksPerPeriod_ = 1;
  std::int64_t ticksPerOuterPeriod_ = 1;
  bool isAveraged_ = false;
  Stages stages_;
  std::vector<double> kernel_;
  std::vector<double> state_;
};

}  // namespace twinbench

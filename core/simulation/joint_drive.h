#pragma once

#include <variant>

#include "core/actuator/actuator.h"
#include "core/simulation/chatter.h"
#include "core/simulation/clock.h"

namespace twinbench {

/// One joint's actuator in a run: its kernel and state, and the reference that is streamed to it.
class JointDrive {
 public:
  /// `setup` must outlive this.
  JointDrive(const JointSetup& setup, const Clock& clock);

  [[nodiscard]] const JointSetup& setup() const { return *setup_; }
  [[nodiscard]] const ActuatorParameters& actuator() const { return actuator_; }

  /// Runs the firmware if it is due, and takes this tick's sample. Call it once for each tick, in order.
  void control(double time, JointState<double> joint);

  [[nodiscard]] const Telemetry<double>& sample() const { return sample_; }

  /// The torque on the joint over the coming step.
  [[nodiscard]] double torque() const { return torque_; }

  /// Ends the step, given the joint's mean velocity over it.
  void advance(double velocity);

  /// Changes a parameter and keeps the state. Throws InputError if it cannot change during a run.
  void set(const std::string& path, double value);

  [[nodiscard]] Warnings warnings() const;

 private:
  template <class Parameters>
  struct Running {
    using Kernel = typename Parameters::template Kernel<double>;
    Kernel kernel;
    typename Kernel::State state;
  };
  template <class... Parameters>
  static std::variant<Running<Parameters>...> anyRunning(const std::variant<Parameters...>&);
  using AnyRunning = decltype(anyRunning(ActuatorParameters()));

  static AnyRunning start(const ActuatorParameters& actuator, const JointSetup& setup, double step);
  Command<double> commandAt(double time);

  const JointSetup* setup_;
  ParameterValues values_;
  ActuatorParameters actuator_;
  double step_;
  std::int64_t ticksPerPeriod_;
  std::int64_t ticksUntilDue_ = 0;
  AnyRunning running_;
  HeldSignal positionReference_;
  HeldSignal velocityReference_;
  HeldSignal torqueReference_;
  HeldSignal enable_;
  Telemetry<double> sample_;
  double torque_ = 0.0;
  ChatterDetector chatter_;
};

}  // namespace twinbench

#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/actuator/actuator.h"
#include "core/engine/chatter.h"
#include "core/engine/tick_log.h"

namespace twinbench {

template <class Parameters, class T = double>
struct Running;

/// Counts down to the ticks at which a firmware runs. Ticks are counted from the run's first.
class FirmwareTimer {
 public:
  FirmwareTimer(std::int64_t ticksPerPeriod, std::int64_t nextTick)
      : period_(ticksPerPeriod), left_(period_ == 1 ? 1 : (period_ - nextTick % period_) % period_ + 1) {}

  /// Call it once for each tick.
  bool isDue() {
    const bool due = --left_ == 0;
    left_ = due ? period_ : left_;
    return due;
  }

 private:
  std::int64_t period_;
  std::int64_t left_;
};

/// One joint's actuator in a run. It holds the state between an engine's turns, so that any engine can go on
/// from where another stopped.
class JointDrive {
 public:
  /// `step` is the physics step, in s, and divides the firmware's period.
  JointDrive(const ActuatorParameters& actuator, JointState<double> start, double step);

  [[nodiscard]] const ActuatorParameters& actuator() const { return actuator_; }
  [[nodiscard]] std::int64_t ticksPerPeriod() const { return ticksPerPeriod_; }
  /// Takes other values for the same kind and rate, and keeps the state.
  void retune(const ActuatorParameters& actuator);

  /// Before the first tick. Each `stream` of a seed has noise of its own.
  void seed(std::uint32_t seed, std::uint32_t stream);

  /// `Parameters` must be its kind. It is defined in `running.h`, with the kernels.
  template <class Parameters>
  Running<Parameters>& running();
  /// The kernel's flat state, for a host that stores it between steps.
  std::span<std::byte> kernelState();
  static std::size_t kernelStateBytes(const ActuatorParameters& actuator);

  /// Runs the firmware if it is due at `tick`, counted from the run's first.
  void control(std::int64_t tick, JointState<double> joint);
  /// The torque on the joint over the coming step.
  [[nodiscard]] double torque() const;
  /// What its effects add to the limit of the joint's dry friction over the coming step.
  [[nodiscard]] double extraFrictionLimit() const;
  /// Ends the step, given the joint's mean velocity over it, and the dry friction that acted.
  void advance(double velocity, double dryFriction = 0.0);

  /// What it drew from its supply in the last step, in A.
  [[nodiscard]] double busCurrent() const;
  /// Sets what other joints drew from the same supply, in A.
  void setOtherCurrent(double current);
  void report(JointState<double> joint, Telemetry<double>& sample) const;
  void write(const TickLog& log, std::size_t column, JointState<double> joint) const;

  /// Keeps its loops and currents, but starts its heat, its energy meter and its watch for chatter afresh.
  void forgetHistory();

  /// Takes note of a kernel's `saturatedDemand`.
  void watchForChatter(std::int64_t tick, double saturatedDemand) {
    if (saturatedDemand != 0) {
      chatter_.observe(static_cast<double>(tick) * step_, saturatedDemand);
    }
  }
  /// Its times are from the run's start.
  [[nodiscard]] const ChatterDetector& chatter() const { return chatter_; }

  Command<double> command{};

 private:
  struct AnyRunning;

  /// Owns an `AnyRunning`, and copies it, where that type is incomplete.
  class Holder {
   public:
    explicit Holder(const AnyRunning& running);
    Holder(const Holder& other);
    Holder& operator=(const Holder& other);
    ~Holder();

    AnyRunning* operator->() { return running_.get(); }
    const AnyRunning* operator->() const { return running_.get(); }

   private:
    std::unique_ptr<AnyRunning> running_;
  };

  ActuatorParameters actuator_;
  double step_;
  std::int64_t ticksPerPeriod_;
  Holder running_;
  ChatterDetector chatter_;
};

}  // namespace twinbench

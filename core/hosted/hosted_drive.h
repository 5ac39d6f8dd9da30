#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/actuator/parts/noise_seeds.h"
#include "core/engine/joint_drive.h"
#include "core/hosted/command_delay.h"

namespace twinbench {

/// How another simulator moves the joint.
struct Host {
  double step = 0.0;         ///< s
  double maxSubstep = 1e-4;  ///< s
  /// Whether its velocity is the mean over the last step, as under semi-implicit Euler, and not that of the
  /// instant.
  bool isSemiImplicit = false;
  /// Whether it applies `friction.coulomb` and `friction.viscous`. Otherwise they are part of the torque.
  bool appliesFriction = false;
  double inertia = 0.0;  ///< As `fittedToStep` takes it.

  bool operator==(const Host&) const = default;
};

/// The joint at the start of one of the host's steps.
struct HostJoint {
  JointState<double> state{};
  double inertia = 0.0;  ///< With the rotor's, while all other joints are free.
  double coulomb = 0.0;  ///< The dry friction that the host applies.
  double viscous = 0.0;  ///< The viscous friction that the host applies.
};

/// The fewest sub-steps of a host's step that are short enough and divide the firmware's period. If none do,
/// the firmware's rate is moved to the nearest that fits. Throws InputError if the step is not from 0.1 µs to
/// 10 s.
struct Substeps {
  std::int64_t count = 1;
  double firmwareRate = 0.0;

  static Substeps of(double step, double maxLength, double firmwareRate);
};

/// An actuator's kernel inside another simulator, the host, whose step H may be longer than the firmware's
/// period.
///
/// It is a multi-rate predictor and corrector. `forecast` takes n sub-steps of the kernel on a model of the
/// joint alone, a `Shaft`:
///
///     J·ω' = τkernel + friction + τload
///
/// and gives the host their mean torque to hold. `commit` then corrects τload as a disturbance observer does,
/// by the error e of the predicted velocity, so that gravity, contacts and other joints need not be known:
///
///     τload ← τload + J·e/H − (the torque applied − the torque predicted)
///
/// The host owns the state, which is flat and all zeros at first. This object holds constants and scratch
/// memory, for one thread.
class HostedDrive {
 public:
  struct Forecast {
    double torque = 0.0;       ///< For the host to hold over its step.
    JointState<double> end{};  ///< As the host will have it.
    Telemetry<double> sample;  ///< At the step's start.
  };

  /// Throws InputError.
  static std::size_t stateSize(const ActuatorParameters& actuator);
  /// Where the last commit left the joint; nothing before the first.
  static std::optional<JointState<double>> lastJoint(std::span<const double> state);

  /// Throws InputError.
  HostedDrive(const ActuatorParameters& actuator, NoiseSeeds seeds, const Host& host);

  [[nodiscard]] const Host& host() const { return host_; }

  Forecast forecast(std::span<const double> state, const Command<double>& command, const HostJoint& joint);

  /// Ends the step, in which the torque `applied` has brought the joint to `end`.
  void commit(std::span<double> state, const Command<double>& command, const HostJoint& joint, double applied,
              JointState<double> end);

 private:
  /// The start of the flat state. The kernel's follows, and then the command bus's.
  struct Memory {
    double started;        ///< 1 after the first commit.
    double firmwarePhase;  ///< The fraction of the firmware's period that has passed.
    double load;           ///< τload
                           /// The velocity at the step's end, less a semi-implicit host's mean over the step.
    double velocityOffset;
    double deferredTorque;  ///< The part of the last step's torque that acts in such a host's next step.
    JointState<double> joint;
  };

  static Memory memoryIn(std::span<const double> state);
  void restore(std::span<const double> state, JointState<double> joint);
  /// One sub-step of the joint. Returns the torque that the host must add to its own friction for the same
  /// motion.
  double takeSubstep(JointState<double>& state, const HostJoint& joint);

  Host host_;
  NoiseSeeds seeds_;
  Substeps substeps_;
  double substep_;
  CommandDelay delay_;
  JointDrive drive_;
  Friction ownFriction_;

  Memory memory_{};
  std::vector<double> bus_;
  double dryFriction_ = 0.0;  ///< In the last sub-step.
};

}  // namespace twinbench

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/actuator/noise.h"
#include "core/engine/joint_drive.h"
#include "core/hosted/command_delay.h"

namespace twinbench {

/// How another simulator moves the joint.
struct Host {
  double step = 0.0;             ///< s
  double longestSubstep = 1e-4;  ///< s
  /// Whether its velocity is the mean over the last step, as under semi-implicit Euler, and not that of the
  /// instant.
  bool isSemiImplicit = false;
  bool appliesFriction =
      false;  ///< `friction.coulomb` and `friction.viscous`; otherwise they are part of the torque.
  double inertia = 0.0;  ///< As `fittedToStep` takes it.

  bool operator==(const Host&) const = default;
};

/// The joint at the start of one of the host's steps.
struct HostJoint {
  JointState<double> state{};
  double inertia = 0.0;  ///< With the rotor's, while all other joints are free.
  double coulomb = 0.0;  ///< These two are what the host applies.
  double viscous = 0.0;
};

/// The fewest sub-steps of a host's step that are short enough and divide the firmware's period. If none do,
/// the firmware's rate is moved to the nearest that fits. Throws InputError if the step is not from 0.1 µs to
/// 10 s.
struct Substeps {
  std::int64_t count = 1;
  double firmwareRate = 0.0;

  static Substeps of(double step, double longest, double firmwareRate);
};

/// Moves `velocity` on by one step as `Shaft` does, under `torque` and a dry friction of at most `grip`.
/// Returns the friction that acted.
double stepVelocity(double& velocity, double torque, double inertiaPerStep, double viscous, double grip);

/// An actuator's kernel inside another simulator, whose step may be longer than the firmware's period.
///
/// Within that step it extrapolates the joint as an inertia under the kernel's torque, the friction and a
/// constant load. The load is whatever explains the host's last step, so gravity, contacts and other joints
/// need not be known.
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
  /// The start of the state. The kernel's follows, and then the link's.
  struct Memory {
    double started;
    double phase;  ///< The share of the firmware's period that has passed.
    double load;
    double lead;   ///< What the velocity is ahead of a semi-implicit host's.
    double carry;  ///< The torque that such a host is still owed.
    JointState<double> joint;
  };

  static Memory memoryIn(std::span<const double> state);
  void restore(std::span<const double> state, JointState<double> joint);
  /// One sub-step of the joint. Returns the torque that the host must add to its own friction for the same
  /// motion.
  double extrapolate(JointState<double>& state, const HostJoint& joint);

  Host host_;
  NoiseSeeds seeds_;
  Substeps substeps_;
  double substep_;
  CommandDelay delay_;
  JointDrive drive_;
  Friction ownFriction_;

  Memory memory_{};
  std::vector<double> link_;
  double dryFriction_ = 0.0;  ///< In the last sub-step.
};

}  // namespace twinbench

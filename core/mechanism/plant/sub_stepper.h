#pragma once

#include <memory>

#include "core/mechanism/plant/plant.h"

namespace twinbench {

/// Steps a plant at every tick, as `Plant::step` does, but asks MuJoCo for its accelerations only once in a
/// long step of many ticks.
///
/// MuJoCo's accelerations are linear in the joints' torques for as long as the same constraints act:
///
///     a = a₀ + A·(τ − τ₀),        A = (M + h·D + Jᵀ·W·J)⁻¹
///
/// where J has the rows of the constraints that act, and W their inverse regularisers. a₀ is MuJoCo's under
/// τ₀, the last long step's mean torque, at the state that is expected halfway through the coming one. That
/// makes the step a leapfrog, of second order. The driven joints follow this law tick by tick, with their dry
/// friction, and the others in one go, from the torques' impulse and its moment.
///
/// A long step shrinks when a₀ leaves the trend that it had, by more than τ₀ explains. It also stops short of
/// an impact that it foresees, and there the plant takes its own steps.
class SubStepper {
 public:
  static constexpr double maxLongStep = 4e-3;  // s
  static constexpr int minTicks = 4;           ///< A shorter long step would not pay.

  /// `plant` outlives this. Nothing else may change it, but after `handBack`. Where servos damp the errors of
  /// all its joints, it may take longer steps. `coarseness`, up to 1, scales the long step and its tolerance.
  SubStepper(Plant& plant, bool isWellDamped, double coarseness);
  SubStepper(const SubStepper&) = delete;
  SubStepper& operator=(const SubStepper&) = delete;
  ~SubStepper();

  /// These are as the plant's.
  void setTorque(std::size_t joint, double torque) { plant_.setTorque(joint, torque); }
  void setExtraFrictionLimit(std::size_t joint, double extra) { plant_.setExtraFrictionLimit(joint, extra); }
  void step();
  [[nodiscard]] double position(std::size_t joint) const {
    return inLongStep_ ? positions_[joint] : plant_.position(joint);
  }
  [[nodiscard]] double velocity(std::size_t joint) const {
    return inLongStep_ ? velocities_[joint] : plant_.velocity(joint);
  }
  [[nodiscard]] double dryFriction(std::size_t joint) const { return plant_.dryFriction(joint); }
  [[nodiscard]] bool hasRunAway() const;
  std::span<const double> coordinates();
  void readLoadCells(std::span<double> readings);

  /// Ends the long step early, and leaves the present state in the plant.
  void handBack();

 private:
  struct LongStep;

  bool beginLongStep();
  void extrapolate(double time);
  bool expectsImpactWithin(int ticks);
  void evaluate(int ticks);
  [[nodiscard]] int ticksAllowed(int ticks, double excess) const;
  [[nodiscard]] bool isDamped() const;
  [[nodiscard]] bool isQuiet() const;
  [[nodiscard]] double tolerance() const;
  void accept(int ticks);
  bool tryTick();
  void takeOwnStep();
  void makeUpForLateContact();
  /// The whole model's qpos after the ticks so far.
  void poseSoFar(double* pose);

  Plant& plant_;
  bool isWellDamped_;
  double coarseness_;
  int maxTicks_;
  std::unique_ptr<LongStep> long_;
  bool inLongStep_ = false;
  int nextTicks_ = minTicks;
  int ownStepsLeft_ = 1;
  int ownStepsAfterFailure_ = minTicks;
  std::vector<double> positions_;  ///< Of the driven joints, during a long step.
  std::vector<double> velocities_;
  std::vector<double> pose_;
};

}  // namespace twinbench

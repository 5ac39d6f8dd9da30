#pragma once

#include <utility>

#include "core/actuator/parts/friction_law.h"
#include "core/actuator/servo/servo_parts.h"

namespace twinbench {

/// What lies between the motor's torque τ and the joint, all referred to the output.
///
/// A rigid one leaves the rotor's inertia and the dry friction to the engine, and only says how much friction
/// there is. A loose one moves the rotor (θr, relative to the housing) and the housing (φ) itself, with the
/// friction f between those two, and x = θr + φ − θ:
///
///     Jr·(θr + φ)'' = τ + f − τout        Jm·φ'' = −τ − f − km·φ − cm·φ'
///     τout = k·(x − clip(x, backlash)) + c·x'
///
/// Teeth only push, so with any backlash τout is zero within the gap, and never pulls.
template <class T>
class Drivetrain {
 public:
  struct State {
    JointState<T> joint;
    JointState<T> rotor;
    JointState<T> housing;
    T output;  ///< τout; if it is rigid, over the last step.
    StepFriction<T> friction;
  };

  /// A loose one's `gear.stiffness` is finite.
  Drivetrain(const ServoParts& parts, double step)
      : law_(parts.friction, parts.gear),
        step_(step),
        loose_(flagOf(parts.isLoose())),
        inertiaPerStep_(parts.shaftLoad().inertia / step),
        rotorMobility_(parts.isLoose() ? step / parts.shaftLoad().inertia : 1.0),
        housingMobility_(parts.mount.isOn() ? step / parts.mount.inertia : 0.0),
        backlash_(parts.gear.backlash),
        stiffness_(parts.isLoose() ? parts.gear.stiffness : 0.0),
        damping_(parts.gear.damping),
        mountStiffness_(parts.mount.isOn() ? parts.mount.stiffness : 0.0),
        mountDamping_(parts.mount.damping) {}

  /// In the middle of the gap, with the springs slack.
  [[nodiscard]] State start(JointState<T> joint, T temperatureRise, Stages on) const {
    return {
        joint, joint, {T(0.0), T(0.0)}, T(0.0), law_.at(joint.velocity, T(0.0), T(0.0), temperatureRise, on)};
  }

  /// The positions of the rotor and of the joint, relative to the housing.
  [[nodiscard]] std::pair<T, T> encoderPositions(const State& state, T joint, Stages on) const {
    if (!on[Stage::Loose]) {
      return {joint, joint};
    }
    return {select(isOn(loose_), state.rotor.position, joint), joint - state.housing.position};
  }

  [[nodiscard]] T torqueOnJoint(const State& state, T motor, Stages on) const {
    const T rigid = on[Stage::VaryingFriction] ? motor + state.friction.bias : motor;
    return on[Stage::Loose] ? select(isOn(loose_), state.output, rigid) : rigid;
  }

  /// What the engine's dry friction is to hold, beyond `friction.coulomb`.
  [[nodiscard]] T extraFrictionLimit(const State& state, Stages on) const {
    return on[Stage::VaryingFriction] ? select(isOn(loose_), T(0.0), state.friction.dryLimit - law_.coulomb)
                                      : T(0.0);
  }

  /// `joint` is at the step's end, and `dry` is the friction that the engine applied to it.
  void advance(State& state, T motor, JointState<T> joint, T dry, T temperatureRise, Stages on) const {
    JointState<T> rotor = joint;
    if (on[Stage::GearTorque]) {
      const T driving = motor + state.friction.bias;
      state.joint = joint;
      T inertial = inertiaPerStep_ * (joint.velocity - state.rotor.velocity);
      T output = driving + dry - law_.viscous * joint.velocity - inertial;
      if (on[Stage::Loose]) {
        const T netTorque = moveRotor(state, driving);
        inertial = select(isOn(loose_), netTorque - state.output, inertial);
        output = select(isOn(loose_), springTorque(state), output);
        rotor = selectEach<T>(isOn(loose_), state.rotor, rotor);
      }
      state.output = output;
      if (on[Stage::VaryingFriction]) {
        state.friction = law_.at(rotor.velocity, motor - inertial, output, temperatureRise, on);
      }
    }
    state.rotor = rotor;
  }

 private:
  /// Returns τ + f.
  T moveRotor(State& state, T driving) const {
    const T support = -mountStiffness_ * state.housing.position - mountDamping_ * state.housing.velocity;
    const T mobility = rotorMobility_ + housingMobility_;
    const T stopping =
        driving +
        (state.rotor.velocity - rotorMobility_ * state.output - housingMobility_ * support) / mobility;
    const T dry = -clip(stopping, state.friction.dryLimit);
    const T speed = mobility * (stopping + dry) / (T(1.0) + mobility * law_.viscous);
    const T netTorque = driving + dry - law_.viscous * speed;
    const T housingSpeed = state.housing.velocity + housingMobility_ * (support - netTorque);
    state.rotor = {state.rotor.position + step_ * speed, speed};
    state.housing = {state.housing.position + step_ * housingSpeed, housingSpeed};
    return netTorque;
  }

  [[nodiscard]] T springTorque(const State& state) const {
    const T twist = state.rotor.position + state.housing.position - state.joint.position;
    const T engaged = twist - clip(twist, backlash_);
    const T torque = stiffness_ * engaged +
                     damping_ * (state.rotor.velocity + state.housing.velocity - state.joint.velocity);
    return select(isOn(backlash_), select(torque * engaged > T(0.0), torque, T(0.0)), torque);
  }

  FrictionLaw<T> law_;
  T step_;
  T loose_;
  T inertiaPerStep_;
  T rotorMobility_;    ///< h/Jr
  T housingMobility_;  ///< h/Jm
  T backlash_;
  T stiffness_;
  T damping_;
  T mountStiffness_;
  T mountDamping_;
};

}  // namespace twinbench

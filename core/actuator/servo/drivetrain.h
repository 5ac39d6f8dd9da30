#pragma once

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
  [[nodiscard]] State start(JointState<T> joint, T temperatureRise) const {
    return {joint, joint, {T(0.0), T(0.0)}, T(0.0), law_.at(joint.velocity, T(0.0), T(0.0), temperatureRise)};
  }

  /// The engine's position of the joint replaces the one that `advance` has added up.
  void locate(State& state, T position) const {
    state.joint.position = position;
    state.rotor.position = select(isOn(loose_), state.rotor.position, position);
  }

  [[nodiscard]] T torqueOnJoint(const State& state, T motor) const {
    return select(isOn(loose_), state.output, motor + state.friction.bias);
  }

  /// What the engine's dry friction is to hold, beyond `friction.coulomb`.
  [[nodiscard]] T extraFrictionLimit(const State& state) const {
    return select(isOn(loose_), T(0.0), state.friction.dryLimit - law_.coulomb);
  }

  /// `velocity` is the joint's at the step's end, and `dry` the friction that the engine applied to it.
  void advance(State& state, T motor, T velocity, T dry, T temperatureRise) const {
    const T driving = motor + state.friction.bias;
    state.joint = {state.joint.position + step_ * velocity, velocity};
    T inertial = inertiaPerStep_ * (velocity - state.rotor.velocity);
    T output = driving + dry - law_.viscous * velocity - inertial;
    JointState<T> rotor = state.joint;
    if (inAnyLane(isOn(loose_))) {
      const T netTorque = moveRotor(state, driving);
      inertial = select(isOn(loose_), netTorque - state.output, inertial);
      output = select(isOn(loose_), springTorque(state), output);
      rotor = selectEach<T>(isOn(loose_), state.rotor, rotor);
    }
    state.rotor = rotor;
    state.output = output;
    state.friction = law_.at(rotor.velocity, motor - inertial, output, temperatureRise);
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

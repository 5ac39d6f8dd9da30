#pragma once

#include <array>

#include "core/actuator/actuator.h"

namespace twinbench {

/// What a simulator's own actuator and joint can take of a twin, at the output:
///
///     τ = clip(stiffness·(θref − θ) + damping·(ωref − ω) + τref, ±torqueLimit)
struct PlainValues {
  double stiffness = 0.0;  ///< `stiffness` and `damping` are 0 where the control mode does not use them.
  double damping = 0.0;
  double torqueLimit = unlimited;
  double saturationTorque = unlimited;  ///< Where the motor's torque-speed line meets standstill.
  double topSpeed = unlimited;
  double armature = 0.0;
  double coulomb = 0.0;
  double viscous = 0.0;

  static PlainValues of(const ActuatorParameters& actuator);

  /// What the one control of MuJoCo's actuator stands for.
  [[nodiscard]] Quantity controlled() const;
  /// The control that gives the torque above.
  [[nodiscard]] double controlFor(const Command<double>& command) const;
};

struct PlainField {
  double PlainValues::*member;
  const char* key;
  const char* label;
  Unit unit;
  const char* isaacKey;
};

inline constexpr std::array<PlainField, 8> plainFields{{
    {&PlainValues::stiffness, "stiffness", "Stiffness", unit::stiffness, "stiffness"},
    {&PlainValues::damping, "damping", "Damping", unit::damping, "damping"},
    {&PlainValues::torqueLimit, "torque_limit", "Torque limit", unit::torque, "effort_limit"},
    {&PlainValues::saturationTorque, "saturation_torque", "Saturation torque", unit::torque,
     "saturation_effort"},
    {&PlainValues::topSpeed, "top_speed", "Top speed", unit::velocity, "velocity_limit"},
    {&PlainValues::armature, "armature", "Armature", unit::load, "armature"},
    {&PlainValues::coulomb, "coulomb", "Dry friction", unit::torque, "friction"},
    {&PlainValues::viscous, "viscous", "Viscous friction", unit::damping, "viscous_friction"},
}};

/// One joint's values, and the 95 % range that its identification leaves for each. Without an identification,
/// `values`, `low` and `high` are equal.
struct PlainJoint {
  std::string name;
  Motion motion = Motion::Rotary;
  PlainValues values;
  PlainValues low;
  PlainValues high;
  ShaftLoad own;  ///< The model's own inertia and friction that the joint keeps, on top of `values`.

  [[nodiscard]] bool varies(const PlainField& field) const { return low.*field.member < high.*field.member; }
};

/// A Python module with an Isaac Lab actuator for each joint, and the ranges.
std::string isaacLabModule(const std::vector<PlainJoint>& joints);

}  // namespace twinbench

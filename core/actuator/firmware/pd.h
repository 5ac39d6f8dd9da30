#pragma once

#include "core/actuator/firmware/firmware_model.h"

namespace twinbench {

/// `modes` are those in which the gain acts.
constexpr FieldInfo stiffnessField(std::string_view modes) {
  return {"stiffness",
          "Stiffness gain",
          unit::stiffness,
          atLeast(0),
          "Torque per unit of position error.",
          30,
          {},
          modes,
          {},
          "kp, p gain, proportional gain"};
}

constexpr FieldInfo dampingField(std::string_view modes) {
  return {"damping",
          "Damping gain",
          unit::damping,
          atLeast(0),
          "Torque per unit of speed error.",
          3,
          {},
          modes,
          {},
          "kd, d gain, derivative gain"};
}

/// τ = stiffness·(θref − θ) + damping·(ωref − ω) + τref. Velocity mode drops the first term, and torque mode
/// the first two.
inline FirmwareModel pdModel(ControlMode mode, double stiffness, double damping, double integral) {
  const bool holdsPosition = commandedQuantity(mode) == Quantity::Position;
  return {.mode = mode,
          .law = {.stiffness = holdsPosition ? stiffness : 0.0,
                  .damping = mode == ControlMode::Torque ? 0.0 : damping,
                  .positionKi = holdsPosition ? integral : 0.0,
                  .torqueFeedforward = 1.0},
          .takesSentGains = holdsPosition,
          .feedbackGains = "control.stiffness and control.damping",
          .integralGain = "firmware.integral"};
}

/// A position loop is critically damped, 1/(s + 1)², and a speed loop is 1/(s + 1).
inline GainDesign pdDesign(ControlMode mode, double inertia, double corner) {
  constexpr double criticalCutoff = 0.6436;  // Where the gain of 1/(s + 1)² falls to 1/√2.
  if (mode == ControlMode::Torque) {
    return {};
  }
  if (mode == ControlMode::Velocity) {
    return {{{"control.damping", inertia * corner}}, inertia * corner};
  }
  const double w = corner / criticalCutoff;
  return {{{"control.stiffness", inertia * w * w}, {"control.damping", 2 * inertia * w}}, 2 * inertia * w};
}

/// The PD that simulators put on a joint. It is sampled from the true state, and held.
struct PdControl {
  ControlMode mode = ControlMode::Position;
  double stiffness = 0.0;
  double damping = 0.0;
  double torqueLimit = unlimited;

  static constexpr auto fields() {
    return std::tuple{
        field(&PdControl::mode, controlModeField),
        field(&PdControl::stiffness, stiffnessField("position impedance")),
        field(&PdControl::damping, dampingField("position velocity impedance")),
        field(&PdControl::torqueLimit, {"torque_limit", "Torque limit", unit::torque, above(0).orUnlimited(),
                                        "The largest torque in either direction.", 30})
            .alsoCalled("effort limit, forcerange"),
    };
  }

  [[nodiscard]] FirmwareModel model(const Firmware& options, const SourceModel& /*source*/) const {
    FirmwareModel pd = pdModel(mode, stiffness, damping, options.integral);
    pd.seesTrueState = true;
    pd.integralGain = "control.integral";
    return pd;
  }

  [[nodiscard]] GainDesign design(const SourceModel& /*source*/, double inertia, double corner) const {
    return pdDesign(mode, inertia, corner);
  }
};

}  // namespace twinbench

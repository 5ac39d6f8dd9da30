#pragma once

#include "core/base/parameter.h"
#include "core/base/quantity.h"

namespace twinbench {

enum class ControlMode { Position, Velocity, Impedance, Torque };

inline constexpr FieldInfo controlModeField{.name = "mode",
                                            .label = "Control mode",
                                            .help = "Which reference the controller follows.",
                                            .traits = FixedInRun,
                                            .choices = "position velocity impedance torque"};

constexpr bool isCascade(ControlMode mode) {
  return mode == ControlMode::Position || mode == ControlMode::Velocity;
}

/// What the values of a generated reference are in this mode.
constexpr Quantity commandedQuantity(ControlMode mode) {
  if (mode == ControlMode::Velocity) {
    return Quantity::Velocity;
  }
  return mode == ControlMode::Torque ? Quantity::Torque : Quantity::Position;
}

inline constexpr FieldInfo driveRateField{
    "rate", "Firmware rate", unit::frequency, atLeast(1).upTo(1e6), "How often the controller runs.",
    1e4,    FixedInRun};

}  // namespace twinbench

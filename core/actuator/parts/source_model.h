#pragma once

#include <optional>

#include "core/base/parameter.h"

namespace twinbench {

/// Three phases make 1.5·v·i from the amplitudes v and i.
inline constexpr double threePhasePowerFactor = 1.5;

/// A brushed motor at the output, with the same torque, loss and top speed.
struct EquivalentMotor {
  double torqueConstant = 0.0;
  double resistance = 0.0;  ///< At a duty cycle of 1.
  double inductance = 0.0;
  double voltage = 0.0;
  double electricalRatio = 0.0;  ///< The electrical angle per unit of joint position; 0 with brushes.

  [[nodiscard]] bool hasPhases() const { return electricalRatio > 0; }
};

/// A cylinder in the steady state.
struct CylinderModel {
  double force = 0.0;  ///< At rest, on its weaker side.
  double speed = 0.0;  ///< The speed that takes all of that force.
  double low = 0.0;    ///< The ends of its stroke.
  double high = 0.0;
  double stiffness = 0.0;  ///< The fluid's highest, in N/m: where a chamber has only its dead volume.
};

/// A torque that falls along a straight line with the speed ω:  stall·(1 − ω/noLoadSpeed).
struct SpeedLine {
  double stallTorque = unlimited;
  double noLoadSpeed = unlimited;

  /// Torque per unit of speed.
  [[nodiscard]] double slope() const { return noLoadSpeed < unlimited ? stallTorque / noLoadSpeed : 0.0; }
};

/// What a source of torque tells firmwares, analyses and checks of itself, all at the output.
struct SourceModel {
  std::optional<EquivalentMotor> motor;
  std::optional<CylinderModel> cylinder;
  SpeedLine line;
  bool hasCurrentLoop = false;
  double lag = 0.0;         ///< The time constant with which the torque follows the demand, in s.
  double damping = 0.0;     ///< That of the back-EMF, where nothing cancels it.
  double dutyTorque = 0.0;  ///< What a duty cycle of 1 stands for; 0 unless the firmware sets the duty cycle.
};

}  // namespace twinbench

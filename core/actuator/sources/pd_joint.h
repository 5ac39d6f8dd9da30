#pragma once

#include "core/actuator/sources/ideal_pd.h"

namespace twinbench {

/// The PD of a drive in MIT mode, on what its encoder reads.
struct JointPd {
  ControlMode mode = ControlMode::Impedance;
  double stiffness = 0.0;
  double damping = 0.0;
  double velocityFilter = unlimited;

  static constexpr auto fields() {
    return std::tuple{field(&JointPd::mode, controlModeField),
                      field(&JointPd::stiffness, stiffnessField("position impedance")),
                      field(&JointPd::damping, dampingField("position velocity impedance")),
                      field(&JointPd::velocityFilter, velocityFilterField)};
  }

  [[nodiscard]] FirmwareModel model(const Firmware& options, const SourceModel& /*source*/) const {
    FirmwareModel pd = pdModel(mode, stiffness, damping, options.integral);
    pd.velocityFilter = velocityFilter;
    return pd;
  }

  [[nodiscard]] GainDesign design(const SourceModel& /*source*/, double inertia, double corner) const {
    return pdDesign(mode, inertia, corner);
  }
};

struct LineRatings {
  double stallTorque = unlimited;
  double noLoadSpeed = unlimited;

  static constexpr auto fields() {
    return std::tuple{field(&LineRatings::stallTorque,
                            {"stall_torque", "Stall torque", unit::torque, above(0).orUnlimited(),
                             "The largest torque, which it gives at rest. If it is not stated, the model's "
                             "effort limit holds.",
                             30})
                          .alsoCalled("effort limit, peak torque, saturation effort"),
                      field(&LineRatings::noLoadSpeed,
                            {"no_load_speed", "No-load speed", unit::velocity, above(0).orUnlimited(),
                             "The speed at which the torque has fallen to zero, along a straight line. If it "
                             "is not stated, the "
                             "model's velocity limit holds.",
                             30})
                          .alsoCalled("velocity limit, free speed, torque-speed line")};
  }
};

/// A joint of which little is known but that a PD holds it. All of its values are at the joint.
struct PdJointParameters : CommonParts {
  static constexpr std::string_view kind = "pd-joint";
  template <class T>
  using Kernel = Servo<TorqueSource, T>;

  JointPd control;
  Armature motor;
  LineRatings line;

  static constexpr auto groups() {
    using P = PdJointParameters;
    return std::tuple{
        group(&P::control, "control"),
        group(&P::bus, "control"),
        group(&P::limit, "limit"),
        group(&P::firmware, "firmware", "outer_rate torque_feedforward torque_kp torque_ki torque_kd"),
        group(&P::drive, "drive", Drive::electrical),
        group(&P::motor, "motor"),
        group(&P::line, "motor"),
        group(&P::gear, "gear", "ratio"),
        group(&P::friction, "friction", "temperature_coefficient"),
        group(&P::sensor, "sensor", "meter current_noise current_offset current_latency"),
        group(&P::learned, "learned")};
  }

  [[nodiscard]] ServoParts parts() const {
    return {*this, control, {.line = {line.stallTorque, line.noLoadSpeed}}, motor.inertia};
  }
};

}  // namespace twinbench
